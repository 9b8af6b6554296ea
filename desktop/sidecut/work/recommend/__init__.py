"""The recommender, its results, its model cache, and split drafts."""
