"""Predictions and exercises: their keys, and how answers are marked."""
