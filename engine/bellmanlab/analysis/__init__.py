"""Questions about a solved model: bounds, perturbations, the value plane and scans of the discount."""
