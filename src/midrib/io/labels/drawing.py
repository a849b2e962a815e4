"""A labelled photo as the polygons and lines that editors take."""

from collections.abc import Iterator

from midrib.core.arrays import Points
from midrib.geometry.outlines import outlines
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.roles import Role
from midrib.io.labels.sheet import Shape, points
from midrib.io.rle import Segmentation

GRADE = "occlusion"  # the attribute's name


def shapes_of(photo: LabelledPhoto) -> Iterator[Shape]:
    for number, leaf in enumerate(photo.leaves, 1):
        facts = {GRADE: leaf.grade.value} if leaf.grade else {}
        polygons = _polygons(photo, leaf.segmentation)
        # Only where needed: a polygon that is copied in an editor keeps its group.
        group = number if len(polygons) > 1 or leaf.midrib is not None else None
        yield Shape((str(leaf.kind or Role.LEAF),), polygons, group=group, attributes=facts)
        if leaf.midrib is not None:
            yield Shape((Role.MIDRIB.value,), line=leaf.midrib + 0.5, group=number)
    for role, region in regions_of(photo):
        yield Shape((role.value,), _polygons(photo, region))


def regions_of(photo: LabelledPhoto) -> Iterator[tuple[Role, Segmentation]]:
    """All but its leaves."""
    for role, regions in (
        (Role.BRANCH_VEIN, photo.branch_veins),
        (Role.MAIN_VEIN, photo.main_veins),
        (Role.IGNORE, photo.ignored),
        (Role.UNTRACED, photo.untraced),
    ):
        yield from ((role, region) for region in regions)


def strokes(shape: Shape) -> list[Points]:
    """Its line, or each of its polygons, rounded for a file."""
    return [part.round(2) for part in (shape.polygons if shape.line is None else [shape.line])]


def attributes_of(photo: LabelledPhoto) -> dict[str, object]:
    return photo.attributes | ({} if photo.complete else {"complete": False})


def _polygons(photo: LabelledPhoto, region: Segmentation) -> list[Points]:
    return list(map(points, region)) if isinstance(region, list) else outlines(photo.mask(region))
