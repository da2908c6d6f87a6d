"""The Shiny building blocks that the pages share."""
