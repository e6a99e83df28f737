"""Plain typed data. Imports nothing of ours, and nothing slow."""
