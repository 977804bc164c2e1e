"""How well a follower did, from the labels and the lines that it printed."""
