"""Fits a blade to one cotyledon, clear of everything else."""

from dataclasses import dataclass, replace

import numpy as np

from midrib.core.arrays import Array, Points
from midrib.core.cut import Cut, Pose, Reason, Skip
from midrib.core.frame import Frame, Gauge
from midrib.core.mask import Mask
from midrib.core.rules import KEEP_RANGE, USUAL_KEEP, CutRules
from midrib.core.veins import Midrib
from midrib.geometry import masks
from midrib.geometry.curves import unit
from midrib.geometry.surface import Surface
from midrib.planning import cut as cuts
from midrib.planning.pose import for_robot, pose_on

GROWING_POINT_CLEARANCE = 0.12  # of the midrib's length
MIN_OBSTACLE_AREA = 0.08  # of the cotyledon's; a smaller true leaf is a weed or part of the bud
MAX_BLADE_ON_OTHER_LEAF = 0.03  # of the leaf's width: the uncertainty of two outlines
MOVES = 6  # places tried within the usual removal
SAMPLES = np.linspace(0, 1, 100)[:, None]


@dataclass(frozen=True)
class Site:
    """A cotyledon and what stands around it."""

    frame: Frame
    leaf: Mask
    midrib: Midrib
    surface: Surface | None
    others: list[Mask]
    growing_points: Points


@dataclass(frozen=True)
class _Sweep:
    """A cut, the lines in the photo that must be clear for it, and its blade's direction there."""

    cut: Cut
    lines: list[Points]
    along: Array


def fit_blade(site: Site, rules: CutRules) -> Cut | Skip:
    """The cut that was asked for or, if allowed, the nearest clear one."""
    offset = site.frame.camera.keep_offset if site.frame.camera else 0
    moves = np.linspace(*USUAL_KEEP, MOVES * rules.may_move).tolist()
    skips = []
    for keep in [rules.keep, *sorted(moves, key=lambda keep: abs(keep - rules.keep))]:
        outcome = _attempt(site, rules, round(float(np.clip(keep + offset, *KEEP_RANGE)), 4))
        if isinstance(outcome, Cut):
            return outcome
        skips.append(outcome)
    return skips[0]


def _attempt(site: Site, rules: CutRules, keep: float) -> Cut | Skip:
    surface, camera = site.surface, site.frame.camera
    chord = cuts.chord_at(site.midrib, keep, surface)
    cut = cuts.place_cut(site.leaf, chord, keep, site.midrib.length_px)
    point, ends = chord[1], np.array(cut.blade)
    sweep = _Sweep(cut, [_line(ends)], unit(ends[0] - ends[1]))
    if surface:
        pose = pose_on(surface, chord, ends)
        if isinstance(in_space := _in_space(site, surface, pose, rules, sweep), Skip):
            return in_space
        sweep, cut = in_space, in_space.cut
        if camera and site.frame.gauge is not Gauge.SCALE:
            robot = for_robot(pose, camera) if camera.camera_to_robot is not None else None
            cut = replace(cut, camera=pose, robot=robot)
    if _is_blocked(site, point, np.array(sweep.lines), float(np.linalg.norm(ends[0] - ends[1]))):
        return Skip(Reason.BLADE_BLOCKED)
    return cuts.with_removal(cut, site.leaf, sweep.along, surface)


def _in_space(
    site: Site, surface: Surface, pose: Pose, rules: CutRules, flat: _Sweep
) -> _Sweep | Skip:
    """On a leaf that is both pitched and rolled, the true blade looks askew in the photo."""
    point, along = np.array(flat.cut.point), unit(np.subtract(*_in_photo(surface, pose, 1, 0)))
    reach_px = np.array([masks.reach_px(site.leaf, point, side * along) for side in (1, -1)])
    if not rules.blade_mm:
        margins_px = (reach_px + cuts.BLADE_MARGIN * site.midrib.length_px) * (1, -1)
        return _Sweep(flat.cut, [*flat.lines, _line(point + margins_px[:, None] * along)], along)
    half_px = np.linalg.norm(_in_photo(surface, pose, rules.blade_mm / 2, 0) - point, axis=1)
    if (half_px < reach_px).any():
        return Skip(Reason.BLADE_TOO_SHORT)
    half_mm, shifts = rules.blade_mm / 2 + rules.margin_mm, np.linspace(-1, 1, 5)
    lines = [_line(_in_photo(surface, pose, half_mm, s * rules.margin_mm)) for s in shifts]
    if np.min(lines) < 0 or (np.max(lines, (0, 1)) > site.frame.size).any():
        return Skip(Reason.OUT_OF_FRAME)
    one, other = point + (half_px * (1, -1))[:, None] * flat.along
    return _Sweep(replace(flat.cut, blade=(cuts.as_point(one), cuts.as_point(other))), lines, along)


def _in_photo(surface: Surface, pose: Pose, half_mm: float, to_tip_mm: float) -> Points:
    """The ends of a blade, moved towards the tip."""
    centre = np.add(pose.point_mm, np.multiply(pose.tip_direction, to_tip_mm))
    return surface.lower(centre + np.outer([half_mm, -half_mm], pose.blade_direction))


def _line(ends: Points) -> Points:
    return ends[0] + SAMPLES * (ends[1] - ends[0])


def _is_blocked(site: Site, point: Array, swept: Array, width_px: float) -> bool:
    """Whether something covers the cut, or a line of `swept` meets a leaf or a growing point."""
    points = swept.reshape(-1, 2)
    gap_px = np.abs((points @ (1, 1j))[:, None] - site.growing_points @ (1, 1j)).min()
    lengths_px = np.linalg.norm(swept[:, 0] - swept[:, -1], axis=1)
    (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
    near = (
        other
        for other in site.others
        for x, y, width, height in [other.box]
        if x - 1 < right and left < x + width and y - 1 < bottom and top < y + height
    )
    return bool(
        not site.leaf.contains(point[None])[0]
        or gap_px < GROWING_POINT_CLEARANCE * site.midrib.length_px
        or any(
            (other.contains(points).reshape(len(swept), -1).mean(1) * lengths_px).max()
            > MAX_BLADE_ON_OTHER_LEAF * width_px
            for other in near
            if other.area_px >= MIN_OBSTACLE_AREA * site.leaf.area_px
        )
    )
