"""Draws a script on the CPU, frame by frame, and encodes the video."""
