"""The list of songs that every page is built on: its columns, model, painter and view."""
