"""Models, datasets, the optimizer and the training loop. Needs PyTorch."""
