"""What is kept on disk: lesson files, journals, settings and the identity of repos."""
