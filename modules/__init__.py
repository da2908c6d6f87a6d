"""The web app and the command line. Nothing in here is public Python API."""
