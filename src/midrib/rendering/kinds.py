"""The kinds of scene."""

from enum import StrEnum


class SceneKind(StrEnum):
    TRAY = "tray"
    SEEDLINGS = "seedlings"
    CANOPY = "canopy"
    BROADLEAF = "broadleaf"
    ROSETTES = "rosettes"
    TRIMMED = "trimmed"
    PITCHED = "pitched"
    GROWTH = "growth"
