"""What a text in the search box asks for: exact conditions, a total length, and words to rank by."""
