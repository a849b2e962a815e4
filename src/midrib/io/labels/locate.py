"""Finds the photo that a sheet names."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PurePosixPath

from midrib.core.errors import MidribError
from midrib.io.folders import photos_under
from midrib.io.labels.sheet import Sheet

ROLE_SUFFIX = re.compile(r"_(rgb|label|mask)$")  # as in plant01_rgb.png and plant01_label.png


class PhotoFinder:
    def __init__(self, labels: Path, images: Path | None, label_files: set[Path]) -> None:
        self._images, self._label_files = images, {path.resolve() for path in label_files}
        self._top = images or (labels if labels.is_dir() else labels.parent)

    def __call__(self, sheet: Sheet) -> Path:
        name, beside = PurePosixPath(sheet.file_name.replace("\\", "/")), sheet.source.parent
        usual = [beside, beside / sheet.source.stem, beside / "images"]
        for folder in [self._images] if self._images else usual:
            if (folder / name).is_file():
                return folder / name
        found = self._by_name.get(name.name.casefold()) or self._by_name[_stem(name.name)]
        if not found:
            hint = "" if self._images else " Give the folder of the photos with --images."
            raise MidribError(f"the photo is not in {self._top}.{hint}")
        shared = [_shared_folders(path.parent.parts, name.parent.parts) for path in found]
        best = [path for path, count in zip(found, shared, strict=True) if count == max(shared)]
        if len(best) > 1:
            raise MidribError(f"it may be {best[0]} or {best[1]}. Narrow it down with --images.")
        return best[0]

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        index = defaultdict(list)
        for path in photos_under(self._top):
            if path.resolve() not in self._label_files:
                index[path.name.casefold()].append(path)
                index[_stem(path.stem)].append(path)
        return index


def _stem(stem: str) -> str:
    return ROLE_SUFFIX.sub("", stem.casefold())


def _shared_folders(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    return len(set(one) & set(other))
