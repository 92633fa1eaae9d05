"""Textbook versions in plain Python: the benchmarks' floor, and the tests' oracles."""
