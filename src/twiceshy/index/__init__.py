"""SQLite files in the cache folder: the index, rebuilt from the store, and the state of conversations."""
