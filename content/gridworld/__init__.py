"""The Python of the lesson on the grid world."""
