"""Plain typed data, and the rules for paths and languages. Imports nothing of ours, and nothing slow."""
