"""How much a cut moves between frames of one still scene."""

import numpy as np

from midrib.evaluation.cuts import turn_deg
from midrib.evaluation.figures import Figures, mean
from midrib.io.coco import Record

SAME_CUT = 0.25  # of the midrib's length
NAMES = "repeat_position_sd_px", "repeat_angle_sd_deg", "repeat_length_sd_px"


def repeatability(scenes: list[list[Record]]) -> Figures:
    """Each scene is the cut leaves of all its frames. Means of each leaf's standard deviations."""
    spreads = [_spreads(own) for scene in scenes for own in _by_leaf(scene) if len(own) > 1]
    return {name: mean([spread[n] for spread in spreads]) for n, name in enumerate(NAMES)}


def _by_leaf(leaves: list[Record]) -> list[list[Record]]:
    groups: list[list[Record]] = []
    for leaf in leaves:
        firsts = np.reshape([group[0]["cut"]["point"] for group in groups], (-1, 2))
        gaps = np.linalg.norm(firsts - leaf["cut"]["point"], axis=1)
        if gaps.min(initial=np.inf) < SAME_CUT * leaf["length_px"]:
            groups[gaps.argmin()].append(leaf)
        else:
            groups.append([leaf])
    return groups


def _spreads(leaves: list[Record]) -> tuple[float, float, float]:
    first = leaves[0]["cut"]["angle_deg"]
    rows = [
        [*leaf["cut"]["point"], turn_deg(leaf["cut"]["angle_deg"], first), leaf["length_px"]]
        for leaf in leaves
    ]
    x, y, angle, length = np.std(rows, axis=0, ddof=1).tolist()
    return float(np.hypot(x, y)), angle, length
