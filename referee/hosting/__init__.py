"""Many households on one server: their folders, and the limits that keep one from harming the rest."""
