"""Online look-ups: fetching, cached requests, and matching artists."""
