"""From a script to a video file."""
