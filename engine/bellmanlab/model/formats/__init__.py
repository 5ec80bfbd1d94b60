"""One reader for each way of holding a model, and the writers."""
