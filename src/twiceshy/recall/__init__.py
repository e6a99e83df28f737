"""Which lessons bear on this moment, and how to put them to the agent within its budget."""
