"""The Python of the lesson on the long run."""
