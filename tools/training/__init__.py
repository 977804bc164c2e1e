"""Generates synthetic card photos, and trains and evaluates the photo reader's three networks."""
