"""What the views share: the session, background calls, the player and covers."""
