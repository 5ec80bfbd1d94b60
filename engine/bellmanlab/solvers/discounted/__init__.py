"""The search for an optimal policy when the discount is below 1."""
