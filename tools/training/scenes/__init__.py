"""Draws the scenes that the reader learns from and is scored on. Needs no PyTorch."""
