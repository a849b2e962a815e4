"""The reasons not to cut a leaf."""

from dataclasses import dataclass

import numpy as np

from midrib.core.cut import Reason
from midrib.core.leaf import Leaf
from midrib.core.veins import Midrib, Veins

MIN_LENGTH_PX = 24  # below it the veins can't be seen
MIN_LENGTH_OF_PHOTO = 0.04  # of the photo's long side
MIN_LENGTH_OF_PEERS = 0.5  # of the photo's typical cotyledon; smaller ones are mostly weeds
MIN_DIRECTION_CONFIDENCE = 0.8
MIN_WHOLE_PROBABILITY = 0.3
VEIN_MODEL_SAY = 0.75  # its weight in the pooled log odds of the kind
MAX_TRIMMED_PROBABILITY = 0.2
# Shares of trimmed peers: past the first, any doubt is too much; past the second, nothing is cut.
BEGUN_TRAY, FINISHED_TRAY, MAX_TRIMMED_IF_BEGUN = 0.4, 0.6, 0.003
MIN_COTYLEDON_ALONE = 0.9
MIN_COTYLEDON_BY_PARTNER = (0.5, 0.9), (0.8, 0.6)  # the surer its partner, the less is needed
# A few small seedlings in a wide view are more often weeds than a crop.
FEW_COTYLEDONS, SMALL_IN_PHOTO, MIN_COTYLEDON_IF_STRAY = 4, 0.11, 0.98
MIN_COTYLEDON_SHARE = 0.25  # among its peers by area; less is a canopy, not seedlings
MIN_BASE_GAP = 0.025  # of the midrib's length, from the border: the growing point must be in view
MIN_TIP_GAP = -0.04  # a tip further outside than this is a guess
MIN_MIDRIB_ON_LEAF = 0.8  # share of its points


@dataclass(frozen=True)
class Context:
    """What the rest of the photo says about a cotyledon."""

    size: tuple[int, int]
    typical_length_px: float
    chance: float  # its `cotyledon_chance`
    partner_chance: float | None  # that of the other leaf on its stem
    cotyledon_share: float
    peers: list[Veins]  # of the cotyledons of about its size or more, itself included


def cotyledon_probability(leaf: Leaf, veins: Veins | None) -> float:
    """Pools the leaf model, which sees the surroundings, and the vein model, which sees detail."""
    if veins is None:
        return leaf.cotyledon_probability
    both = np.clip([leaf.cotyledon_probability, veins.cotyledon_probability], 1e-3, 1 - 1e-3)
    odds = np.prod((both / (1 - both)) ** np.array([1 - VEIN_MODEL_SAY, VEIN_MODEL_SAY]))
    return float(odds / (1 + odds))


def cotyledon_chance(leaf: Leaf, veins: Veins) -> float:
    """The leaf model may add doubt, but it takes weeds for cotyledons too readily to remove any."""
    return min(cotyledon_probability(leaf, veins), veins.cotyledon_probability)


def objection(leaf: Leaf, veins: Veins, midrib: Midrib, context: Context) -> Reason | None:
    """Why a cotyledon must be left alone, if it must."""
    shortest_px = max(
        MIN_LENGTH_PX,
        MIN_LENGTH_OF_PHOTO * max(context.size),
        MIN_LENGTH_OF_PEERS * context.typical_length_px,
    )
    whole = veins.whole_probability >= MIN_WHOLE_PROBABILITY
    ends = midrib.points[[0, -1]]
    base_gap, tip_gap = (
        np.minimum(ends, np.subtract(context.size, 1) - ends).min(1) / midrib.length_px
    )
    if base_gap < MIN_BASE_GAP or tip_gap < MIN_TIP_GAP or (leaf.touches_border and not whole):
        return Reason.OUT_OF_FRAME
    trimmed = sum(peer.trimmed_probability > 0.5 for peer in context.peers) / len(context.peers)
    most = MAX_TRIMMED_IF_BEGUN if trimmed >= BEGUN_TRAY else MAX_TRIMMED_PROBABILITY
    if veins.trimmed_probability > most or trimmed >= FINISHED_TRAY:
        return Reason.ALREADY_TRIMMED
    if midrib.length_px < shortest_px:
        return Reason.TOO_SMALL
    if not whole:
        return Reason.OCCLUDED
    if leaf.mask.contains(midrib.points[1:-1]).mean() < MIN_MIDRIB_ON_LEAF:
        return Reason.NO_MIDRIB
    if veins.direction_confidence < MIN_DIRECTION_CONFIDENCE:
        return Reason.BASE_AMBIGUOUS
    needed = MIN_COTYLEDON_ALONE
    if context.partner_chance is not None:
        needed = np.interp(context.partner_chance, *MIN_COTYLEDON_BY_PARTNER)
    is_small = midrib.length_px < SMALL_IN_PHOTO * max(context.size)
    if is_small and len(context.peers) <= FEW_COTYLEDONS:
        needed = MIN_COTYLEDON_IF_STRAY
    if context.chance < needed or context.cotyledon_share < MIN_COTYLEDON_SHARE:
        return Reason.LOW_CONFIDENCE
    return None
