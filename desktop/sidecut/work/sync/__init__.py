"""Exports, destinations, and keeping those in step with the playlists."""
