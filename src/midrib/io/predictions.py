"""Reads result files back, and pairs them with labelled photos."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from midrib.core.errors import MidribError
from midrib.io import rle
from midrib.io.coco import Record
from midrib.io.labels.groups import grouped
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto

RESULT_FILES = "leaves.json", "veins.json", "cuts.json"


@dataclass(frozen=True)
class Prediction:
    """A photo's records, as in the result files. A job that was not run is None."""

    leaves: list[Record] | None = None
    veins: list[Record] | None = None
    cuts: list[Record] | None = None
    min_score: float = 0  # leaves below it serve AP alone

    def as_labels(self, photo: LabelledPhoto) -> LabelledPhoto:
        sure = [leaf for leaf in self.leaves or [] if leaf.get("score", 1) >= self.min_score]
        return LabelledPhoto(
            photo.path,
            photo.size,
            [LabelledLeaf(leaf["segmentation"], leaf.get("area", 0)) for leaf in sure],
            main_veins=tuple(leaf["main_vein"] for leaf in self.veins or []),
            branch_veins=tuple(leaf["branch_veins"] for leaf in self.veins or []),
        )


def read_predictions(path: Path, photos: list[LabelledPhoto]) -> list[Prediction]:
    """`path` is a result file, any COCO data set, or a folder of results."""
    files = [path / name for name in RESULT_FILES if (path / name).is_file()] or [path]
    found = [Prediction()] * len(photos)
    for file in files:
        try:
            job, by_name = _records(json.loads(file.read_bytes()))
            own = _paired(by_name, photos)
            for photo, records in zip(photos, own, strict=True):
                _check_sizes(photo, records)
        except (LookupError, TypeError, json.JSONDecodeError, IsADirectoryError) as error:
            raise MidribError(f"{file} is no result file or COCO data set ({error}).") from error
        found = [replace(p, **{job: records}) for p, records in zip(found, own, strict=True)]  # type: ignore[arg-type]
    return found


def _records(content: Record) -> tuple[str, dict[str, list[Record]]]:
    if "annotations" in content:
        leaves = defaultdict(list)
        for leaf in content["annotations"]:
            leaves[leaf["image_id"]].append(leaf)
        return "leaves", {image["file_name"]: leaves[image["id"]] for image in content["images"]}
    by_name = {
        image["file_name"]: image["leaves"] for image in content["images"] if not image["error"]
    }
    return "cuts" if "keep" in content["settings"] else "veins", by_name


def _paired(by_name: dict[str, list[Record]], photos: list[LabelledPhoto]) -> list[list[Record]]:
    """A name belongs to the photo whose path ends with most of it."""
    namesakes = grouped(by_name, lambda name: PurePosixPath(name).name)
    paired, missing = [], []
    for photo in photos:
        names = namesakes.get(photo.path.name, [])
        fitting = [n for n in names if photo.path.as_posix().endswith(f"/{n}")]
        if fitting or len(names) == 1:
            paired.append(by_name[max(fitting or names, key=len)])
        else:
            missing.append(photo.name)
    if missing:
        raise MidribError(f"The predictions lack {len(missing)} photos: {', '.join(missing)}")
    return paired


def _check_sizes(photo: LabelledPhoto, records: list[Record]) -> None:
    for record in records:
        if isinstance(mask := record.get("segmentation", record.get("main_vein")), dict):
            try:
                rle.check(mask, *photo.size)
            except MidribError as error:
                raise MidribError(f"In the predictions for {photo.name}, {error}") from error
