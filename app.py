"""The entry point for `shiny run app.py`."""

from modules.application import create_app

app = create_app()
