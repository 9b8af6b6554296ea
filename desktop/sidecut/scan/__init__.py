"""Folders to tracks: walking, tags, and files that moved or went offline."""
