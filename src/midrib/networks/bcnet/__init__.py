"""Improved BCNet: a leaf detector with a bilayer mask head."""
