"""The Python of the lesson on approximation."""
