"""The readers of directives and roles, but for those that ask questions."""
