"""From veins to a cut or a skip. Pure functions."""
