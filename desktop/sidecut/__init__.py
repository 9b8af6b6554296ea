"""Sidecut learns what your playlists are about, suggests songs for them, and splits the overgrown ones."""

__version__ = "0.2.0"
