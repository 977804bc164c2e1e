"""Fits the nets to drawn scenes. Needs PyTorch."""
