"""Doing only the work that an edit calls for: each result is kept on disk with the inputs that it read."""
