"""Benchmarks of speed and memory. The results are in docs/benchmarks.md."""
