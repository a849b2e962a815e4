"""The picture of each job's result."""

import numpy as np

from midrib.core.arrays import Array
from midrib.core.cut import Cut, Plan, Reason
from midrib.core.frame import Frame
from midrib.core.leaf import Leaf
from midrib.core.mask import Mask
from midrib.core.veins import Midrib, VeinClass, Veins
from midrib.geometry.masks import centroid
from midrib.phenotyping.regions import Region
from midrib.planning.paper_rules import MainVein
from midrib.reporting.overlay import WHITE, Overlay, distinct_colour

MAIN_VEIN, BRANCH_VEIN = (255, 225, 0), (0, 215, 255)
BASE, TIP, BLADE = (40, 110, 255), WHITE, (255, 40, 40)
CUT, SKIP, OTHER = (90, 255, 120), (255, 170, 40), (215, 215, 215)
MIN_NAMED_SHARE = 0.05  # of the photo's long side; a smaller true leaf or weed gets its number only


def draw_leaves(frame: Frame, masks: dict[int, Mask]) -> Overlay:
    """`masks` are keyed by the number to show."""
    overlay = Overlay(frame)
    for id, mask in reversed(masks.items()):
        overlay.region(mask, distinct_colour(id), 0.25)
    for id, mask in reversed(masks.items()):
        overlay.label(centroid(mask), str(id), mask)
    return overlay


def with_regions(overlay: Overlay, regions: list[Region]) -> Overlay:
    for name, outline in regions:
        overlay.line(np.vstack([outline, outline[:1]]) - 0.5, WHITE, 1)
        corner = outline[outline.sum(1).argmin()]
        overlay.label(corner + 0.12 * (outline.mean(0) - corner), name, None)
    return overlay


def draw_veins(frame: Frame, found: list[tuple[Leaf, Veins]]) -> Overlay:
    overlay = Overlay(frame)
    for leaf, veins in found:
        overlay.region(leaf.mask, OTHER, 0)
        _veins(overlay, veins)
    for leaf, _ in found:
        overlay.label(centroid(leaf.mask), str(leaf.id), leaf.mask)
    return overlay


def draw_plan(frame: Frame, plan: Plan) -> Overlay:
    overlay, labels = Overlay(frame), []
    for planned in plan.leaves:
        mask, bystander = planned.leaf.mask, planned.reason in (Reason.TRUE_LEAF, Reason.TOO_SMALL)
        colour = CUT if planned.cut else OTHER if bystander else SKIP
        overlay.region(mask, colour, 0)
        if planned.veins and not bystander:
            _veins(overlay, planned.veins)
        text, place = str(planned.id), centroid(mask)
        if planned.cut and planned.midrib:
            place = planned.midrib.at((1 + planned.cut.keep) / 2)
        elif not bystander or max(mask.box[2:]) >= MIN_NAMED_SHARE * max(frame.size):
            text += f" {planned.reason}".replace("_", " ")
        labels.append((place, text, mask, colour))
    for label in labels:
        overlay.label(*label)
    for cut in plan.cuts:
        overlay.line(np.array(cut.blade), BLADE, 2.4)
    return overlay


def draw_paper_rules(frame: Frame, classes: Array, planned: list[MainVein]) -> Overlay:
    overlay = Overlay(frame)
    for kind, colour in ((VeinClass.BRANCH, BRANCH_VEIN), (VeinClass.MAIN, MAIN_VEIN)):
        overlay.region(Mask.tight(classes == kind), colour, 0.6, outlined=False)
    for id, vein in enumerate(planned, 1):
        if vein.midrib and isinstance(vein.outcome, Cut):
            _midrib(overlay, vein.midrib)
            overlay.line(np.array(vein.outcome.blade), BLADE, 2.4)
        overlay.label(centroid(vein.mask), f"{id} unchecked", vein.mask, SKIP)
    return overlay


def _veins(overlay: Overlay, veins: Veins) -> None:
    overlay.region(veins.branches, BRANCH_VEIN, 0.6, outlined=False)
    overlay.region(veins.main, MAIN_VEIN, 0.6, outlined=False)
    if veins.midrib:
        _midrib(overlay, veins.midrib)


def _midrib(overlay: Overlay, midrib: Midrib) -> None:
    overlay.line(midrib.points, MAIN_VEIN, 1)
    overlay.dot(midrib.base, BASE)
    overlay.dot(midrib.tip, TIP)
