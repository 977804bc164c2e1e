"""Decides where every card and hand is at each moment, and labels it. Nothing here draws."""
