"""Scores of given predictions against labels."""
