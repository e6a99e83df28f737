"""Shell commands: what a command line runs, and whether that fits a pattern."""
