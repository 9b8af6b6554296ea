"""The icon, style sheet and desktop entry that are installed with Sidecut."""
