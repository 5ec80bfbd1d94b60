"""The readers of predictions and exercises."""
