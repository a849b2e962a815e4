"""Samples and losses for the vein network."""
