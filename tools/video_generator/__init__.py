"""Generated films of whole hands, on which the follower is tuned and measured."""
