"""Traces a leaf's midrib through its main-vein pixels."""

import numpy as np

from midrib.core.arrays import Array, Points
from midrib.core.leaf import Leaf
from midrib.core.mask import Mask
from midrib.core.veins import Midrib, VeinClass, Veins
from midrib.geometry import curves, masks

MIN_LENGTH_PX = 4
MIN_MAIN_PIXELS = 8
END_ZONE = 0.12  # of the length: the part of a vein that says where it is heading
MAX_EXTENSION = 0.1  # of the length: how far a vein's end may be from the outline


def trace(base: Array, tip: Array, main_vein: Points, weights: Array) -> Midrib | None:
    """A smooth line between known ends. Gaps and stray pixels in the main vein do no harm."""
    if np.linalg.norm(tip - base) < MIN_LENGTH_PX:
        return None
    return Midrib(curves.fit_between(base, tip, main_vein, weights))


def veins_from_classes(leaf: Leaf, classes: Array, judged: Veins | None = None) -> Veins:
    """A leaf's share of a whole photo's vein mask, whose pixels are `VeinClass` values.

    Such a mask says nothing of the leaf's kind or state, so those come from `judged`, which is
    what a crop model saw, or else from the leaf.
    """
    own = classes[leaf.mask.slices] * leaf.mask.pixels
    main, branches = (
        Mask.tight(own == kind, leaf.mask.x, leaf.mask.y)
        for kind in (VeinClass.MAIN, VeinClass.BRANCH)
    )
    midrib, confidence = None, 0.0
    if main.area_px >= MIN_MAIN_PIXELS:
        points = masks.points_of(main)
        axis = curves.principal_axis(points)
        first, last = (_end(points, direction, leaf.mask) for direction in (-axis, axis))
        vote = _base_vote(first, last, points, masks.points_of(branches))
        base, tip = (first, last) if vote >= 0.5 else (last, first)
        midrib, confidence = trace(base, tip, points, np.ones(len(points))), max(vote, 1 - vote)
    facts = leaf.cotyledon_probability, 1 - leaf.whole.hidden_fraction, 0.0
    if judged:
        facts = judged.cotyledon_probability, judged.whole_probability, judged.trimmed_probability
    return Veins(lambda: (main, branches), midrib, confidence, *facts)


def _end(points: Points, outward: Array, blade: Mask) -> Array:
    """Where the vein's centre line ends, carried on to the outline if that is near."""
    along = points @ outward
    length = np.ptp(along)
    zone = points[along >= along.max() - max(END_ZONE * length, 3)]
    behind = points[along >= along.max() - max(2 * END_ZONE * length, 6)]
    centre, heading = zone.mean(0), curves.unit(zone.mean(0) - behind.mean(0))
    own_end = float(((zone - centre) @ heading).max())
    outline = masks.reach_px(blade, centre, heading)
    near = own_end - 1 < outline < own_end + MAX_EXTENSION * length
    return np.asarray(centre + heading * (outline if near else own_end))


def _base_vote(first: Array, last: Array, main: Points, branches: Points) -> float:
    """The chance that `first` is the base, where branches gather and the midrib is widest."""
    chord = last - first
    positions = (np.vstack([main, branches]) - first) @ chord / (chord @ chord + 1e-9)
    return float(0.5 + 0.5 * np.tanh((0.5 - positions.mean()) / 0.03))
