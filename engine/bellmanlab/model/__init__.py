"""The MDP, its policies and numbers, results by name, and its graph structure."""
