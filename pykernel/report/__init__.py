"""The page that `pykernel report` writes: what a file of reviews says."""
