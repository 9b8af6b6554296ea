"""The background pipeline, and the operations that the window and the command line both call."""
