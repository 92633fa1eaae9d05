"""Timings beside the peers and the plain-Python baselines. See docs/benchmarks.md."""
