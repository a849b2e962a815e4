"""Fitting a camera, a robot and the kept fraction to measurements. Pure functions."""
