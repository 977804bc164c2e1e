"""Synthetic data generation: renders labeled scenes of random decks. Does not need PyTorch."""
