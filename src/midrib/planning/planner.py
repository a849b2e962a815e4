"""Decides, for every leaf of a photo, on a cut or a skip."""

from itertools import compress

import numpy as np

from midrib.core.cut import Cut, Plan, PlannedLeaf, Reason, Skip
from midrib.core.errors import UnreadablePhoto
from midrib.core.frame import Frame, Gauge
from midrib.core.leaf import Kind, Leaf
from midrib.core.rules import CutRules
from midrib.core.veins import Midrib, Veins
from midrib.geometry.boxes import typical_side_px
from midrib.geometry.surface import surface_of
from midrib.planning import safety, seedlings
from midrib.planning.blade import Site, fit_blade
from midrib.planning.pose import pitch_deg

PEER_AREA_SHARE = 0.5  # a leaf with this much of another's area is its peer


def plan(leaves: list[Leaf], veins: dict[int, Veins], frame: Frame, rules: CutRules) -> Plan:
    """`veins` is keyed by leaf id; a leaf that it lacks is never cut."""
    if rules.blade_mm and not frame.gauge:
        raise UnreadablePhoto("A blade in millimetres needs depth, a calibrated plane or a scale.")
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
    masks = {leaf.id: leaf.mask for leaf in leaves}
    surfaces = {id: surface_of(frame, masks[id], midrib.points) for id, midrib in midribs.items()}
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
        is_peer = areas >= PEER_AREA_SHARE * leaf.mask.area_px
        share = is_cotyledon[is_peer].mean()
        peers = [veins[own.id] for own in compress(leaves, is_peer) if own.id in midribs]
        context = safety.Context(
            frame.size, typical_px, strict[leaf.id], partner_chance, share, peers
        )
        if reason := safety.objection(leaf, veins[leaf.id], midrib, context):
            return Skip(reason)
        if frame.gauge and not surfaces[leaf.id]:
            return Skip(Reason.NO_DEPTH)
        others = [mask for id, mask in masks.items() if id != leaf.id]
        site = Site(frame, leaf.mask, midrib, surfaces[leaf.id], others, growing_points)
        return fit_blade(site, rules)

    planned = []
    for leaf in leaves:
        found, confidence = veins.get(leaf.id), chances[leaf.id]
        if found:
            confidence *= found.whole_probability * found.direction_confidence
        length_mm = pitch = None
        if surface := surfaces.get(leaf.id):
            length_mm = float(surface.arc_mm(midribs[leaf.id].points)[-1])
            pitch = pitch_deg(surface, midribs[leaf.id]) if frame.gauge is Gauge.DEPTH else None
        facts = kinds[leaf.id], numbers.get(leaf.id), confidence
        planned.append(PlannedLeaf(leaf, found, *facts, decide(leaf), length_mm, pitch))
    return Plan(planned, frame.gauge)


def _typical_length_px(midribs: list[Midrib]) -> float:
    """The median by area, so that many small weeds don't outvote one seedling."""
    lengths = np.array([midrib.length_px for midrib in midribs])
    return typical_side_px(lengths**2) if len(lengths) else 0.0
