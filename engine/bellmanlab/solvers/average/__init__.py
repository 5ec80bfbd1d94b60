"""Average reward: the gain for each step in the long run, and the bias."""
