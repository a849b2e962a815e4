"""Sums over the leaves of a photo, or of one region of it."""

from midrib.phenotyping.traits import Traits

SUMMED = "area_px", "whole_area_px", "area_mm2", "whole_area_mm2"


def totals(leaves: list[Traits], ground_px: float, has_gauge: bool) -> Traits:
    """A sum that lacks one of its leaves is None."""
    sums: Traits = {"leaf_count": len(leaves)}
    for name in SUMMED:
        values = [leaf.get(name) for leaf in leaves]
        known = None not in values and (has_gauge or name.endswith("px"))
        sums[name] = round(sum(values), 2) if known else None  # type: ignore[arg-type]
    return sums | {"cover_fraction": round(sums["area_px"] / ground_px, 5)}
