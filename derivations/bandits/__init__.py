"""The regret of algorithms that see only the reward of the arm that they pull."""
