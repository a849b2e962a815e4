"""Photos on disk, each with its depth map."""

import os
from dataclasses import dataclass
from pathlib import Path

from midrib.core.errors import MidribError, UnreadablePhoto
from midrib.io.depth import DEPTH_SUFFIXES
from midrib.io.folders import find_photos
from midrib.io.photos import Encoded
from midrib.sources.shot import Shot

MAX_FILE_BYTES = 2 * 10**9


@dataclass(frozen=True)
class Files:
    paths: list[Path]
    depth: Path | None = None  # one photo's depth map, or a folder of them

    def find(self, may_be_none: bool = False) -> dict[str, Path]:
        """Depth maps that lie among the photos are no photos."""
        photos = find_photos(self.paths, may_be_none)
        if not self.depth:
            return photos
        if not self.depth.exists():
            raise MidribError(f"There is no file or folder {self.depth}.")
        top = self.depth.resolve()
        maps = {found.resolve() for pair in photos.items() if (found := self.depth_of(*pair))}
        if all(top not in (path.resolve(), *path.resolve().parents) for path in self.paths):
            maps |= {path.resolve() for path in photos.values() if top in path.resolve().parents}
        photos = {name: path for name, path in photos.items() if path.resolve() not in maps}
        if top.is_file() and len(photos) != 1:
            raise MidribError("One depth map fits one photo. Give --depth a folder for several.")
        return photos

    def depth_of(self, name: str, photo: Path) -> Path | None:
        if not self.depth or self.depth.is_file():
            return self.depth
        maps = ((self.depth / name).with_suffix(suffix) for suffix in DEPTH_SUFFIXES)
        return next((m for m in maps if m.is_file() and not os.path.samefile(m, photo)), None)  # noqa: PTH121

    def shot(self, name: str, path: Path) -> Shot:
        try:
            photo, depth = _contents(name, path), self.depth_of(name, path)
            if self.depth and not depth:
                raise UnreadablePhoto(f"{name} has no depth map of its name in {self.depth}")
            return Shot(name, photo, _contents(depth.name, depth) if depth else None)
        except UnreadablePhoto as error:
            return Shot(name, error)


def _contents(name: str, path: Path) -> Encoded:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UnreadablePhoto(f"Can't read {name}: it is over {MAX_FILE_BYTES // 10**9} GB")
        return Encoded(name, path.read_bytes())
    except OSError as error:
        raise UnreadablePhoto(f"Can't read {name}: {error.strerror}") from error
