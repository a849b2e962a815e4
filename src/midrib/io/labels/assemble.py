"""Joins a sheet's shapes into leaves, veins and regions."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from midrib.core.arrays import Points
from midrib.core.errors import MidribError
from midrib.core.leaf import Grade, Kind
from midrib.core.veins import Midrib
from midrib.geometry.curves import ribbon
from midrib.io import rle
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.io.labels.placement import Placement
from midrib.io.labels.roles import LEAF_ROLES, Role, grade_of
from midrib.io.labels.sheet import Shape
from midrib.io.rle import Segmentation

LINE_WIDTH, MIN_LINE_WIDTH_PX = 0.025, 1.5  # of a vein's length, as on real cotyledons
VEIN_ROLES = Role.MAIN_VEIN, Role.BRANCH_VEIN, Role.MIDRIB


def assemble(
    photo: LabelledPhoto,
    shapes: list[tuple[Role, Shape]],
    placement: Placement,
    line_width_px: float | None,
) -> LabelledPhoto:
    """Fills an empty `photo`."""
    regions: dict[Role, list[Segmentation]] = defaultdict(list)
    parts: dict[object, list[tuple[Role, Shape, Segmentation]]] = defaultdict(list)
    midribs = []
    for number, (role, shape) in enumerate(shapes):
        region = _region(role, shape, placement, line_width_px)
        if role in LEAF_ROLES:
            key = number if shape.group is None else (role, shape.names[:1], shape.group)
            parts[key].append((role, shape, region))
        elif role is Role.MIDRIB and shape.line is None:
            regions[Role.MAIN_VEIN].append(region)
        else:
            regions[role].append(region)
        if role is Role.MIDRIB and shape.line is not None:
            midribs.append((shape.group, placement.points(shape.line) - 0.5))

    leaves = [_leaf(pieces, placement, photo.size) for pieces in parts.values()]
    groups = [pieces[0][1].group for pieces in parts.values()]
    for group, line in midribs:
        own = [i for i, its in enumerate(groups) if its is not None and its == group]
        index = own[0] if len(own) == 1 else _leaf_under(line, leaves, photo)
        if index is not None:
            leaves[index] = replace(leaves[index], midrib=line)
    branches = regions[Role.BRANCH_VEIN]
    return replace(
        photo,
        leaves=[leaf for leaf in leaves if leaf.area_px],
        ignored=tuple(regions[Role.IGNORE]),
        main_veins=tuple(regions[Role.MAIN_VEIN] or (regions[Role.MIDRIB] if branches else ())),
        branch_veins=tuple(branches),
        untraced=tuple(regions[Role.UNTRACED]),
    )


def _region(role: Role, shape: Shape, placement: Placement, width_px: float | None) -> Segmentation:
    if shape.pixels is not None:
        return placement.pixels(shape.pixels)
    polygons = [placement.points(polygon) for polygon in shape.polygons]
    if shape.line is not None:
        line = placement.points(shape.line)
        width_px = width_px or max(MIN_LINE_WIDTH_PX, LINE_WIDTH * Midrib(line).length_px)
        is_stroke = role in VEIN_ROLES and len(line) > 1
        polygons = [ribbon(line, width_px, width_px) if is_stroke else line]
    flat = [polygon.ravel().round(2).tolist() for polygon in polygons if len(polygon) >= 3]
    if not flat:
        raise MidribError(f"a shape labelled '{' '.join(shape.names) or role}' has no outline.")
    return flat


def _leaf(
    pieces: list[tuple[Role, Shape, Segmentation]], placement: Placement, size: tuple[int, int]
) -> LabelledLeaf:
    (role, shape, _), regions = pieces[0], [region for *_, region in pieces]
    joined = rle.union(regions, *size)
    are_polygons = all(isinstance(region, list) for region in regions)
    facts: dict[str, Any] = shape.attributes
    area_px, whole_area_px = rle.area_px(joined), facts.get("whole_area_px")
    grade = grade_of((*shape.names, *(v for v in facts.values() if isinstance(v, str))))
    whole = facts.get("whole_segmentation")
    return LabelledLeaf(
        segmentation=[p for region in regions for p in region] if are_polygons else joined,
        area_px=area_px,
        kind=None if role is Role.LEAF else Kind(role),
        whole_segmentation=whole and placement.pixels(whole),
        whole_area_px=whole_area_px,
        is_trimmed=facts.get("trimmed"),
        is_whole=facts.get("whole"),
        grade=grade or (Grade.of(1 - area_px / whole_area_px) if whole_area_px else None),
        score=facts.get("score"),
    )


def _leaf_under(line: Points, leaves: list[LabelledLeaf], photo: LabelledPhoto) -> int | None:
    stations = Midrib(line).at(np.linspace(0.05, 0.95, 19))
    shares = [photo.mask(leaf.segmentation).contains(stations).mean() for leaf in leaves]
    return int(np.argmax(shares)) if max(shares, default=0) > 0.5 else None
