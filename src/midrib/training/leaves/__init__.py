"""Samples and losses for the leaf network."""
