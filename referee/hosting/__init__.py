"""Many households on one server: their folders, and the limits that isolate them from each other."""
