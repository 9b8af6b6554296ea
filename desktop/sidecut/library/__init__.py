"""What the user owns: the SQLite file, its tracks and playlists, and reversible edits."""
