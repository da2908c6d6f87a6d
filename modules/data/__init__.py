"""Reading files, the shipped examples, and choosing the current data set."""
