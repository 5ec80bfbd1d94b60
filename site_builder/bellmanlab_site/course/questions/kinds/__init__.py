"""The kinds of question, one to a file. Each file that has a `KIND` adds that kind."""
