"""The things that a game of Tonk is made of."""
