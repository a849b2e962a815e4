"""Finds the photos that a list of paths stands for."""

import os
import re
from pathlib import Path

from midrib.core.errors import MidribError

PHOTO_SUFFIX = r"\.(jpe?g|jfif|png|tiff?|webp|bmp|heic|heif|avif)"
PHOTO = re.compile(rf"{PHOTO_SUFFIX}$", re.IGNORECASE)
OUR_PICTURE = re.compile(rf"{PHOTO_SUFFIX}\.(leaves|veins|cut|track)\.(jpg|png)$", re.IGNORECASE)
SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}


def find_photos(paths: list[Path], may_be_none: bool = False) -> dict[str, Path]:
    """Each photo under a unique name: its path from the folder that holds them all."""
    photos: list[Path] = []
    roots = []
    for given in paths:
        path = Path(os.path.abspath(given))  # noqa: PTH100 - resolving would rename links
        if not path.exists():
            raise MidribError(f"There is no file or folder {given}.")
        roots.append(path if path.is_dir() else path.parent)
        photos += photos_under(path) if path.is_dir() else [path]
    if not photos and not may_be_none:
        raise MidribError(f"There are no photos in {', '.join(map(str, paths))}.")
    root = os.path.commonpath(roots)
    return {photo.relative_to(root).as_posix(): photo for photo in photos}


def photos_under(top: Path) -> list[Path]:
    return [p for p in files_under(top) if PHOTO.search(p.name) and not OUR_PICTURE.search(p.name)]


def files_under(top: Path) -> list[Path]:
    """In order, without hidden files and system folders."""
    paths, visited = [], set()
    for folder, subfolders, files in os.walk(top, onerror=_refuse, followlinks=True):
        if (real := Path(folder).resolve()) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(filter(_is_users, subfolders))
        paths += [Path(folder, name) for name in sorted(filter(_is_users, files))]
    return paths


def _is_users(name: str) -> bool:
    return not name.startswith(".") and name not in SYSTEM_FOLDERS


def _refuse(error: OSError) -> None:
    raise MidribError(f"Can't list {error.filename}: {error.strerror}")
