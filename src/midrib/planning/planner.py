"""Decides, for every leaf of a photo, on a cut or a skip."""

import numpy as np

from midrib.core.cut import Cut, Plan, PlannedLeaf, Reason, Skip
from midrib.core.errors import MidribError
from midrib.core.leaf import Kind, Leaf
from midrib.core.veins import Midrib, Veins
from midrib.geometry.boxes import typical_side_px
from midrib.planning import safety, seedlings
from midrib.planning.cut import place_cut

KEEP_RANGE = (0.1, 0.9)
PEER_AREA_SHARE = 0.5  # a leaf with this much of another's area is its peer


def check_keep(keep: float) -> None:
    if not KEEP_RANGE[0] <= keep <= KEEP_RANGE[1]:
        raise MidribError(
            "keep is the fraction of the midrib left on the plant, "
            f"from {KEEP_RANGE[0]} to {KEEP_RANGE[1]}, not {keep}."
        )


def plan(leaves: list[Leaf], veins: dict[int, Veins], size: tuple[int, int], keep: float) -> Plan:
    """`veins` is keyed by leaf id; a leaf that it lacks is never cut. `size` is the photo's."""
    check_keep(keep)
    chances = {leaf.id: safety.cotyledon_probability(leaf, veins.get(leaf.id)) for leaf in leaves}
    kinds = {id: Kind.likelier(chance) for id, chance in chances.items()}
    midribs = {
        id: found.midrib
        for id, found in veins.items()
        if found.midrib and kinds[id] is Kind.COTYLEDON
    }
    strict = {
        leaf.id: safety.cotyledon_chance(leaf, veins[leaf.id])
        for leaf in leaves
        if leaf.id in midribs
    }
    groups = seedlings.group(midribs)
    numbers = {id: n for n, seedling in enumerate(groups, 1) for id in seedling.cotyledons}
    growing_points = np.array([seedling.growing_point for seedling in groups])
    true_leaves = [leaf.mask for leaf in leaves if kinds[leaf.id] is Kind.TRUE_LEAF]
    areas = np.array([leaf.mask.area_px for leaf in leaves])
    is_cotyledon = np.array([kinds[leaf.id] is Kind.COTYLEDON for leaf in leaves])
    typical_px = _typical_length_px(list(midribs.values()))

    def decide(leaf: Leaf) -> Cut | Skip:
        if kinds[leaf.id] is Kind.TRUE_LEAF:
            return Skip(Reason.TRUE_LEAF)
        if leaf.id not in midribs:
            return Skip(Reason.NO_MIDRIB)
        midrib, own = midribs[leaf.id], groups[numbers[leaf.id] - 1].cotyledons
        partner_chance = next((strict[id] for id in own if id != leaf.id), None)
        share = is_cotyledon[areas >= PEER_AREA_SHARE * leaf.mask.area_px].mean()
        context = safety.Context(size, typical_px, strict[leaf.id], partner_chance, share)
        if reason := safety.objection(leaf, veins[leaf.id], midrib, context):
            return Skip(reason)
        cut = place_cut(leaf.mask, midrib, keep)
        if safety.is_blocked(cut, leaf, midrib.length_px, true_leaves, growing_points):
            return Skip(Reason.BLADE_BLOCKED)
        return cut

    planned = []
    for leaf in leaves:
        found, confidence = veins.get(leaf.id), chances[leaf.id]
        if found:
            confidence *= found.whole_probability * found.direction_confidence
        planned.append(
            PlannedLeaf(leaf, found, kinds[leaf.id], numbers.get(leaf.id), confidence, decide(leaf))
        )
    return Plan(planned)


def _typical_length_px(midribs: list[Midrib]) -> float:
    """The median by area, so that many small weeds don't outvote one seedling."""
    lengths = np.array([midrib.length_px for midrib in midribs])
    return typical_side_px(lengths**2) if len(lengths) else 0.0
