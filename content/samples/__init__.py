"""The Python of the lesson on samples."""
