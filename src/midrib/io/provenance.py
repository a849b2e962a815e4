"""What made a result, recorded in every output."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from midrib import __version__
from midrib.core.errors import MidribError

FORMAT = 1
SIGNATURE = "midrib_version"
SIGNATURE_WITHIN_BYTES = 2**16


@dataclass(frozen=True, kw_only=True)
class Provenance:
    format: int = FORMAT
    midrib_version: str = __version__
    models: dict[str, str] = field(default_factory=dict)  # a hash for each role
    settings: dict[str, Any] = field(default_factory=dict)

    def as_text(self) -> str:
        return json.dumps(asdict(self))

    def as_columns(self) -> dict[str, Any]:
        return {
            name: " ".join(f"{k}={v}" for k, v in value.items())
            if isinstance(value, dict)
            else value
            for name, value in asdict(self).items()
        }


def claim(folder: Path, names: list[str]) -> None:
    """Makes the output folder, unless writing these files would overwrite someone else's."""
    if folder.exists() and not folder.is_dir():
        raise MidribError(f"{folder} is a file, but the output must be a folder.")
    for path in (folder / name for name in names):
        if path.exists():
            with path.open("rb") as file:
                head = file.read(SIGNATURE_WITHIN_BYTES)
                file.seek(max(0, path.stat().st_size - SIGNATURE_WITHIN_BYTES))  # Parquet's is last
                if SIGNATURE.encode() not in head + file.read():
                    raise MidribError(
                        f"{path} was not written by midrib. Move it, or choose another folder."
                    )
    folder.mkdir(parents=True, exist_ok=True)
