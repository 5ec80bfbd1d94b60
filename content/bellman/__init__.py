"""The Python of the lesson on the Bellman operator."""
