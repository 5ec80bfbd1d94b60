"""The linear programmes: values, occupancy flows and budgets."""
