"""Total reward, where the discount is 1."""
