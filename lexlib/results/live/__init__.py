"""A run in a kernel, where cells are edited, skipped, repeated and interrupted."""
