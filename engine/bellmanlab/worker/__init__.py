"""The page's one entry point into Python."""
