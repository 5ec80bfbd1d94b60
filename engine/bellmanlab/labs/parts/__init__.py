"""Views and controls that several labs share."""
