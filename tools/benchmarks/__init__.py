"""Speed and memory, measured. docs/benchmarks.md has the figures."""
