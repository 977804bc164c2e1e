"""Follows a hand from snapshots of the table. Pure: it uses no images, clock or storage.

`observers` turns snapshots into observations, `inference` searches for the moves that best explain them, and
`match_follower` decides what to enter, ask or call. A cost is a negative log likelihood. A time is in seconds
on the video's clock, and a bearing is in degrees around the table's center.
"""
