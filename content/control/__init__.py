"""The Python of the lesson on control."""
