"""Label files, as their tools save them."""

import csv
import json
from base64 import b64encode
from io import BytesIO

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from midrib.core.errors import MidribError
from midrib.core.mask import Mask
from midrib.geometry.outlines import outlines
from midrib.io import rle
from midrib.io.labels.options import Coordinates, Format
from midrib.io.labels.read import Reading, read_labels
from midrib.io.labels.roles import Role, parse_renames, role_of
from midrib.io.labels.write import write_labels
from midrib.rendering.data_set import render_data_set
from midrib.rendering.kinds import SceneKind

SQUARE = [[10, 10], [30, 10], [30, 20], [10, 20]]
BOX = (10, 10, 20, 10)


@pytest.fixture
def folder(tmp_path):
    Image.new("RGB", (80, 60), "green").save(tmp_path / "a.jpg")
    return tmp_path


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("南瓜 scenes")
    render_data_set(SceneKind.TRAY, range(2), (400, 300), folder)
    return read_labels(folder / "labels.json")


def labelme(folder, *shapes, name="a", **fields):
    shapes = [
        dict(zip(("label", "shape_type", "points", "group_id"), s, strict=False)) for s in shapes
    ]
    content = {"shapes": shapes, "imagePath": f"..\\x\\{name}.jpg", "imageData": None} | fields
    (folder / f"{name}.json").write_text(json.dumps(content))
    return folder / f"{name}.json"


def masks(photo):
    return [photo.mask(leaf.segmentation) for leaf in photo.leaves]


def iou(one, other):
    shared = one.overlap_px(other)
    return shared / (one.area_px + other.area_px - shared)


@pytest.mark.parametrize("to", Format)
def test_leaves_survive_every_format(scenes, to, tmp_path):
    write_labels(scenes, to, tmp_path / "out")
    labels = tmp_path / "out/leaves" if to is Format.PNG else tmp_path / "out"
    again = read_labels(labels, Reading(scenes[0].path.parent))
    for photo, copy in zip(scenes, again, strict=True):
        pairs = list(zip(masks(photo), masks(copy), strict=True))
        assert np.average([iou(*p) for p in pairs], weights=[p[0].area_px for p in pairs]) > 0.985
        if to is not Format.PNG:
            assert [leaf.kind for leaf in copy.leaves] == [leaf.kind for leaf in photo.leaves]
            veins, copied = photo.vein_classes(), copy.vein_classes()
            assert (veins == copied)[veins + copied > 0].mean() > 0.8
        if to not in (Format.PNG, Format.YOLO):
            for leaf, its_copy in zip(photo.leaves, copy.leaves, strict=True):
                assert its_copy.grade == leaf.grade
                assert its_copy.midrib == pytest.approx(leaf.midrib, abs=0.02)


def test_vein_maps_survive_as_pngs(scenes, tmp_path):
    assert "midribs" in write_labels(scenes, Format.PNG, tmp_path)
    again = read_labels(tmp_path / "veins", Reading(scenes[0].path.parent, vein_pngs=True))
    assert np.array_equal(again[0].vein_classes(), scenes[0].vein_classes())


def test_labels_are_never_overwritten(scenes, folder):
    with pytest.raises(MidribError, match="not empty"):
        write_labels(scenes, Format.LABELME, folder)


@given(st.integers(0, 999))
def test_outlines_keep_pieces_and_holes(seed):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(60, 80)), (0, 0), 3)
    mask = Mask.tight(noise > np.median(noise))
    polygons = outlines(mask)
    assert len(polygons) <= cv2.connectedComponents(mask.pixels.view(np.uint8), connectivity=4)[0]
    assert iou(mask, rle.decode([p.ravel().tolist() for p in polygons], 80, 60)) > 0.96


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("Main Vein", "main_vein"),
        ("main_vein", "main_vein"),
        ("Leaves", "leaf"),
        ("cucumber-leaf 12", "leaf"),
        ("Upper Level", "leaf"),
        ("True leaf", "true_leaf"),
        ("leaf spot", None),
        ("叶", None),
    ],
)
def test_names_are_understood_however_they_are_spelt(name, role):
    assert role_of((name,), {}) == role


def test_labelme_groups_pieces_and_draws_lines(folder):
    far = (np.array(SQUARE) + np.array([40, 0])).tolist()
    path = labelme(
        folder,
        ("leaf", "polygon", SQUARE, 1),
        ("leaf", "rectangle", [far[2], far[0]], 1),
        ("leaf", "circle", [[40, 45], [50, 45]]),
        ("Main Vein", "linestrip", [[10, 15], [20, 15], [30, 15]]),
        ("midrib", "line", [[49, 45], [31, 45]]),
    )
    (photo,) = read_labels(path, Reading(line_width_px=4))
    assert [leaf.area_px for leaf in photo.leaves] == pytest.approx([400, 314], abs=4)
    assert photo.leaves[1].midrib.tolist() == [[48.5, 44.5], [30.5, 44.5]]
    assert (photo.vein_classes() == 1).sum() == 80


def test_labelme_and_cvat_masks_land_in_their_boxes(folder):
    patch, png = np.tri(3, 4, dtype=np.uint8), BytesIO()
    Image.fromarray(patch * 255).save(png, "PNG")
    shape = {"label": "leaf", "shape_type": "mask", "points": [[5, 7], [8, 9]]}
    path = labelme(folder, shapes=[shape | {"mask": b64encode(png.getvalue()).decode()}])
    (folder / "c.xml").write_text(
        '<annotations><image name="a.jpg" width="80" height="60"><mask label="leaf" left="5" '
        'top="7" width="4" height="3" rle="0, 1, 3, 2, 2, 3, 1"/></image>'
        '<image name="not-labelled-yet.jpg" width="8" height="6"/></annotations>'
    )
    for (photo,) in map(read_labels, (path, folder / "c.xml")):
        assert np.array_equal(masks(photo)[0].within(5, 7, 4, 3), patch)


VIA_POLYGON = {
    "name": "polygon",
    "all_points_x": [10, 30, 30, 10],
    "all_points_y": [10, 10, 20, 20],
}
VIA_REGIONS = [
    (
        VIA_POLYGON,
        "Upper Level",
    ),
    ({"name": "rect", "x": 70, "y": -5, "width": 30, "height": 15}, "Middle Level"),
    ({"name": "ellipse", "cx": 40, "cy": 40, "rx": 15, "ry": 5}, "Incomplete"),
]
VIA_3_POINTS = [[7, 10, 10, 30, 10, 30, 20, 10, 20], [2, 70, -5, 30, 15], [4, 40, 40, 15, 5]]
VIA_3_ATTRIBUTES = {
    "1": {"aname": "level", "options": {str(n): g for n, (_, g) in enumerate(VIA_REGIONS)}}
}


def save_via(path, form):
    regions = [{"shape_attributes": s, "region_attributes": {"level": g}} for s, g in VIA_REGIONS]
    file = {"filename": "a.jpg", "regions": regions, "file_attributes": {}}
    entries = {
        str(n): {"vid": "1", "xy": xy, "av": {"1": str(n)}} for n, xy in enumerate(VIA_3_POINTS)
    }
    contents = {
        "1.json": {"a.jpg1": file | {"regions": dict(enumerate(regions))}},
        "2.json": {"_via_settings": {}, "_via_img_metadata": {"a.jpg1": file}},
        "3.json": {
            "file": {"1": {"fname": "a.jpg"}},
            "view": {"1": {"fid_list": ["1"]}},
            "attribute": VIA_3_ATTRIBUTES,
            "metadata": entries,
        },
    }
    if form in contents:
        return path.write_text(json.dumps(contents[form]))
    resaved = form == "spreadsheet.csv"
    with path.open("w", newline="", encoding="utf-8-sig" if resaved else "utf-8") as out:
        table = csv.writer(out, delimiter=";" if resaved else ",")
        if form == "3.csv":
            out.write(f"# ATTRIBUTE = {json.dumps(VIA_3_ATTRIBUTES)}\n# CSV_HEADER = a,b,c,d,e,f\n")
            rows = (
                [n, '["a.jpg"]', 0, [], e["xy"], json.dumps(e["av"])] for n, e in entries.items()
            )
            return table.writerows(rows)
        table.writerow(
            ["#filename", "file_attributes", "region_shape_attributes", "region_attributes"]
        )
        table.writerows(
            [["a.jpg", "{}", *map(json.dumps, r.values())] for r in regions] + [[""] * 4]
        )


@pytest.mark.parametrize(
    "form", ["1.json", "2.json", "3.json", "1.csv", "spreadsheet.csv", "3.csv"]
)
def test_every_form_of_via_gives_the_same_clipped_masks(folder, form):
    save_via(folder / form, form)
    (photo,) = read_labels(folder / form)
    assert [mask.box for mask in masks(photo)] == [BOX, (70, 0, 10, 10), (25, 35, 30, 10)]
    assert [leaf.grade for leaf in photo.leaves] == ["upper", "middle", "incomplete"]


@pytest.mark.parametrize("orientation", range(2, 9))
def test_labels_on_stored_pixels_land_on_their_leaves(tmp_path, orientation):
    stored, exif = np.zeros((60, 80), np.uint8), Image.Exif()
    stored[10:20, 10:30], exif[274] = 255, orientation
    Image.fromarray(stored).save(tmp_path / "a.png", exif=exif)
    (tmp_path / "a.xml").write_text(
        '<annotations><image name="a.png" width="80" height="60">'
        '<box label="leaf" xtl="10" ytl="10" xbr="30" ybr="20"/></image></annotations>'
    )
    told = Coordinates.STORED if orientation < 5 else None  # from 5, the stated size tells
    if told:
        with pytest.raises(MidribError, match=r"EXIF.*--coordinates"):
            read_labels(tmp_path)
    (photo,) = read_labels(tmp_path, Reading(coordinates=told))
    assert masks(photo)[0].box == Mask.tight(photo.pixels()[..., 0] > 0).box


def test_every_problem_is_listed_at_once(folder):
    for name in "bcd":
        Image.new("RGB", (80, 60)).save(folder / f"{name}.jpg")
    labelme(folder, ("leaf", "polygon", SQUARE), imageWidth=40, imageHeight=30)
    labelme(folder, ("Fruit", "polygon", SQUARE), name="b")
    labelme(folder, ("leaf", "point", [[1, 1]]), name="c")
    labelme(folder, ("leaf", "polygon", [*SQUARE, [1e12, 0]]), name="d")
    labelme(folder, name="gone")
    (folder / "cut.json").write_text('{"shapes": [')
    with pytest.raises(MidribError) as error:
        read_labels(folder)
    causes = "40x30", "--label 'Fruit=ROLE'", "no outline", "far outside", "gone.jpg", "cut.json"
    assert [cause for cause in causes if cause not in str(error.value)] == []
    (photo,) = read_labels(folder / "b.json", Reading(renames=parse_renames(["fruit=ignore"])))
    assert (len(photo.leaves), len(photo.ignored)) == (0, 1)


def test_a_black_and_white_png_is_not_taken_for_one_leaf(folder):
    Image.fromarray(np.uint8(np.tile([0, 255], (60, 40)))).save(folder / "a_label.png")
    with pytest.raises(MidribError, match="black and white"):
        read_labels(folder)


def test_files_from_the_tools_are_read(data):
    others = dict.fromkeys(["flowers", "strawberries"], Role.BACKGROUND)
    photos = read_labels(data / "formats/yolo", Reading(renames=others))
    assert sum(len(photo.leaves) for photo in photos) == 167
    names = dict.fromkeys(["rectangle", "circle", "polygon", "octagon"], Role.LEAF)
    names |= {"line": Role.MAIN_VEIN, "line_strip": Role.BRANCH_VEIN, "point": Role.BACKGROUND}
    for path in data.glob("formats/labelme/*/*.json"):
        (photo,) = read_labels(path, Reading(renames=names))
        assert len(photo.leaves) >= 4
        assert set(np.unique(photo.vein_classes())) == {0, 1, 2}
