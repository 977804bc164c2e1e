"""The application layer: everything that a household can do, independent of Flask."""
