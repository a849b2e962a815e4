"""A leaf's row of measurements. docs/traits.md defines each."""

from typing import Any

import numpy as np

from midrib.core.arrays import arc_of
from midrib.core.frame import Frame
from midrib.core.leaf import Leaf
from midrib.core.veins import Veins
from midrib.geometry.surface import Surface, surface_of
from midrib.phenotyping.colour import colour_of
from midrib.phenotyping.shape import Shape, shape_of
from midrib.phenotyping.venation import venation

Traits = dict[str, Any]


def traits_of(frame: Frame, leaf: Leaf, veins: Veins | None = None) -> Traits:
    """What can't be measured is None or absent, and `reasons` says why."""
    mask, whole, shape = leaf.mask, leaf.whole, shape_of(leaf.mask)
    surface = surface_of(frame, mask, shape.long_axis)
    traits: Traits = {
        "leaf_id": leaf.id,
        "score": round(leaf.score, 4),
        "area_px": mask.area_px,
        **dict(
            zip(
                ("box_left_px", "box_top_px", "box_width_px", "box_height_px"),
                mask.box,
                strict=True,
            )
        ),
        "touches_border": leaf.touches_border,
        "whole_area_px": whole.mask.area_px,
        "hidden_fraction": round(whole.hidden_fraction, 3),
        "grade": whole.grade,
        "covered_by": " ".join(map(str, whole.covered_by)),
    }
    measures = shape.traits | colour_of(frame.pixels, mask)
    if surface:
        measures |= _in_mm(leaf, shape, surface)
    if veins:
        measures |= _veins(leaf, veins, surface)
    lacks = {
        "no_scale": not frame.gauge,
        "no_depth": frame.gauge and not surface,
        "no_midrib": veins and not veins.midrib,
        "no_colour": measures["hue_deg"] is None,
    }
    reasons = " ".join(reason for reason, applies in lacks.items() if applies)
    return (
        traits | {name: _rounded(value) for name, value in measures.items()} | {"reasons": reasons}
    )


def _in_mm(leaf: Leaf, shape: Shape, surface: Surface) -> Traits:
    ring, area_mm2 = np.vstack([shape.outline, shape.outline[0] + 0.5]), surface.area_mm2(leaf.mask)
    mm_per_px = surface.arc_mm(ring)[-1] / arc_of(ring)[-1]
    return {
        "area_mm2": area_mm2,
        "whole_area_mm2": area_mm2 * leaf.whole.mask.area_px / leaf.mask.area_px,
        "perimeter_mm": shape.traits["perimeter_px"] * mm_per_px,
        "length_mm": surface.arc_mm(shape.long_axis)[-1],
        "width_mm": surface.arc_mm(shape.short_axis)[-1],
    }


def _veins(leaf: Leaf, veins: Veins, surface: Surface | None) -> Traits:
    length_px, branches = venation(veins)
    midrib, area_px = veins.midrib, leaf.mask.area_px
    traits: Traits = {
        "midrib_length_px": midrib and midrib.length_px,
        "vein_length_px": length_px,
        "vein_density_per_px": length_px / area_px,
        "branch_count": branches,
    }
    if surface:
        mm_per_px = np.sqrt(surface.area_mm2(leaf.mask) / area_px)
        traits |= {
            "midrib_length_mm": midrib and surface.arc_mm(midrib.points)[-1],
            "vein_length_mm": length_px * mm_per_px,
            "vein_density_per_mm": length_px / area_px / mm_per_px,
        }
    return traits


def _rounded(value: Any) -> Any:
    """To two decimals, or four significant digits if that is more."""
    if not isinstance(value, float):
        return value
    return round(float(value), 2) if abs(value) >= 100 else float(f"{value:.4g}")
