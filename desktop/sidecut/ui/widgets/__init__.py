"""Widgets that know nothing of the library: the theme, the canvas, plots and small parts."""
