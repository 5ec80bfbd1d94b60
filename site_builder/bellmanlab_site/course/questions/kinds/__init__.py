"""The kinds of question, one to a file. Each has a `KIND`, and a function `read` that gives its two parts."""
