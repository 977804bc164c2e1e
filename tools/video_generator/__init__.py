"""Generates labeled 3D videos of Tonk hands, and scores the camera on them."""
