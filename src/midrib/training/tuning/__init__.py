"""Adapts a model to a user's labels."""
