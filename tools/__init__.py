"""Developer tools that are not in the wheel: training, the video generator and the benchmarks."""
