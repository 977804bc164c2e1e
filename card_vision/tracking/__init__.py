"""Follows cards through a camera's frames: which lie still, where, since when, and whose arm brought them.

`views` is what comes out, and needs no OpenCV. `tracker.Tracker` makes the views.
"""
