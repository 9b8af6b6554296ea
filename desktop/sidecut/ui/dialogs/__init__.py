"""One module a dialog. None blocks: each opens over the window and acts when it is accepted."""
