"""Measurements of photos and leaves. Pure functions."""
