"""The recommendation algorithms: the song space, and suggestions, splits, mixes, orders and the map."""
