"""Numbers to proposals: the song space, and what suggests, splits and arranges in it."""
