"""The camera file."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from midrib.core.camera import Camera
from midrib.core.errors import MidribError
from midrib.io.atomic import write_json
from midrib.io.provenance import FORMAT, SIGNATURE, Provenance
from midrib.io.validation import causes

NOTES = "format", SIGNATURE, "residuals"  # fields that describe the file, not the camera
_CAMERA = TypeAdapter(Camera)


def read_camera(path: Path) -> Camera:
    if not path.is_file():
        raise MidribError(f"There is no camera file {path}.")
    return parse_camera(path.read_bytes(), str(path))


def parse_camera(text: bytes, name: str) -> Camera:
    try:
        content = dict(json.loads(text))
        if content.get("format", FORMAT) != FORMAT:
            raise ValueError(f"format {content['format']} needs a newer midrib")
        fields = {field: value for field, value in content.items() if field not in NOTES}
        return _CAMERA.validate_python(fields)
    except (ValueError, TypeError, RecursionError) as error:
        cause = causes(error) if isinstance(error, ValidationError) else error
        raise MidribError(f"{name} is not a valid camera file: {cause}.") from error


def write_camera(path: Path, camera: Camera, residuals: dict[str, Any], base: Path | None) -> None:
    """Keeps the residuals of `base`, the file that this one adds to."""
    known = (json.loads(base.read_bytes()).get("residuals", {}) if base else {}) | residuals
    stamp = {name: value for name, value in asdict(Provenance()).items() if name in NOTES}
    fields = {name: value for name, value in asdict(camera).items() if value is not None}
    write_json(path, stamp | fields | ({"residuals": known} if known else {}), indent=2)
