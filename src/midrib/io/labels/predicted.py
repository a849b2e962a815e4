"""A photo's results as labels, for a person to correct."""

from pathlib import Path

import numpy as np

from midrib.io import rle
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.io.results import PhotoResult


def as_labels(result: PhotoResult, path: Path) -> LabelledPhoto:
    """A main vein is given as its midrib alone, so that correcting the line corrects both."""
    assert result.size
    midribs = {leaf["id"]: np.array(leaf["midrib"]) for leaf in result.details if leaf["midrib"]}
    leaves = [
        LabelledLeaf(leaf["segmentation"], leaf["area"], midrib=midribs.get(leaf["leaf_id"]))
        for leaf in result.leaves
    ]
    branches = tuple(filter(rle.area_px, (leaf["branch_veins"] for leaf in result.details)))
    return LabelledPhoto(path, result.size, leaves, branch_veins=branches, name=result.file_name)
