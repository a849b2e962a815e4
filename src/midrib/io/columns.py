"""The columns of the result tables, with their types."""

from datetime import datetime

from midrib.io.tables import Columns


def _typed(kind: type, names: str) -> Columns:
    return dict.fromkeys(names.split(), kind)


PHOTO: Columns = {"image_id": int, "file_name": str}
TIME: Columns = {"time": datetime}
LEAF = (
    {"leaf_id": int, "score": float}
    | _typed(int, "area_px box_left_px box_top_px box_width_px box_height_px")
    | {"touches_border": bool, "region": str, "whole_area_px": int, "hidden_fraction": float}
    | _typed(str, "grade covered_by")
    | _typed(float, "centroid_x_px centroid_y_px perimeter_px length_px width_px orientation_deg")
    | _typed(float, "area_mm2 whole_area_mm2 perimeter_mm length_mm width_mm")
    | _typed(float, "aspect_ratio eccentricity circularity solidity")
    | _typed(float, "red green blue hue_deg saturation exg gli ngrdi")
    | {"reasons": str}
)
VEINS = (
    _typed(float, "midrib_length_px vein_length_px vein_density_per_px")
    | {"branch_count": int}
    | _typed(float, "midrib_length_mm vein_length_mm vein_density_per_mm")
)
TOTALS = _typed(int, "leaf_count area_px whole_area_px") | _typed(
    float, "area_mm2 whole_area_mm2 cover_fraction"
)
IMAGE = (
    {"status": str, "width_px": int, "height_px": int}
    | TOTALS
    | {"mm_from": str, "mm_per_px": float, "warnings": str, "error": str}
)
PLANT = {"region": str} | TOTALS
TRACK: Columns = {"series": str, "track_id": int}
TRACKS = (
    TRACK
    | {"region": str, "first_time": datetime, "last_time": datetime, "photos": int}
    | _typed(int, "first_area_px last_area_px max_area_px")
    | _typed(float, "first_area_mm2 last_area_mm2 max_area_mm2 relative_growth_per_day")
)
STAMP = {"format": int} | _typed(str, "midrib_version models settings")
OWN = PHOTO | TIME | LEAF | VEINS | IMAGE | TRACK | STAMP
