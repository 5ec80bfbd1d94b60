"""The Python of the lesson on three solvers and a budget."""
