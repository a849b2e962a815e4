"""Saves rendered scenes as a labelled data set."""

from pathlib import Path

import numpy as np
from PIL import Image

from midrib.core.mask import Mask
from midrib.io import coco, rle
from midrib.io.atomic import replacing
from midrib.io.camera import write_camera
from midrib.rendering.scene import RenderedLeaf, Scene


def save_scene(scene: Scene, folder: Path, name: str) -> coco.AnnotatedImage:
    """Writes the photo, vein mask, depth and camera, and returns the labels."""
    height, width = scene.image.shape[:2]
    for path, pixels, options in (
        (f"images/{name}.jpg", scene.image, {"quality": 92}),
        (f"veins/{name}.png", scene.veins, {"compress_level": 1}),
        (f"depth/{name}.png", scene.depth, {"compress_level": 1}),
    ):
        with replacing(folder / path) as draft:
            Image.fromarray(pixels).save(draft, None, **options)
    write_camera(folder / f"cameras/{name}.json", scene.camera, {}, None)
    image = {
        "file_name": f"{name}.jpg",
        "width": width,
        "height": height,
        "complete": True,
        "rendered": True,
        "growing_points": np.round(scene.growing_points, 2).tolist(),
    }
    return image, [_label(leaf, order, width, height) for order, leaf in enumerate(scene.leaves)]


def _label(leaf: RenderedLeaf, order: int, width: int, height: int) -> coco.Record:
    in_frame = Mask.tight(leaf.whole.within(0, 0, width, height))
    attributes: coco.Record = {
        "depth_order": order,
        "seedling": leaf.seedling,
        "trimmed": leaf.trimmed,
        "whole": leaf.is_whole,
        "sure": leaf.midrib is not None,
        "whole_area_px": leaf.whole.area_px,
        "whole_segmentation": rle.encode(in_frame, width, height),
    }
    if leaf.track:
        attributes["track_id"] = leaf.track
    if leaf.midrib is not None and leaf.midrib_depth_mm is not None:
        attributes["midrib"] = leaf.midrib.points.round(2).tolist()
        attributes["midrib_depth_mm"] = leaf.midrib_depth_mm.astype(float).round(2).tolist()
    category = coco.KINDS[leaf.kind]["id"]
    return coco.annotation(leaf.visible, category, width, height) | {"attributes": attributes}
