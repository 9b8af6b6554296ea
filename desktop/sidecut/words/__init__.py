"""Names to numbers: terms, the corpus and word vectors."""
