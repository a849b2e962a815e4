"""Curves, masks and transforms, with no knowledge of plants."""
