"""The hidden folder that lets a stopped run go on."""

import hashlib
import json
import shutil
from pathlib import Path

from midrib.core.errors import MidribError
from midrib.io.atomic import write_json
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.read import read_labels
from midrib.rendering.data_set import LABELS_FILE, render_data_set
from midrib.rendering.kinds import SceneKind
from midrib.training.sources import Source

FIRST_SEED = 200_000
SCENE_SIZE = 416, 416
SCENE_ZOOM = 0.7, 1.3


class Work:
    def __init__(self, out: Path, request: object) -> None:
        """The `repr` of `request` tells this run from another."""
        self.folder = out / ".work"
        self.checkpoint, self._losses = self.folder / "checkpoint", self.folder / "losses.jsonl"
        digest, stamp = (
            hashlib.sha256(ascii(request).encode()).hexdigest(),
            self.folder / "run.json",
        )
        if not stamp.exists():
            if out.exists() and (not out.is_dir() or any(out.iterdir())):
                raise MidribError(f"{out} is not empty. Train into a new folder.")
            write_json(stamp, digest)
        elif json.loads(stamp.read_bytes()) != digest:
            raise MidribError(
                f"{out} holds a stopped run with other labels or settings. "
                "Repeat that command, or train into a new folder."
            )

    def photo(self, number: int) -> Path:
        return self.folder / f"photos/{number}.jpg"

    def rendered(self, shares: dict[SceneKind, float], count: float) -> list[Source]:
        """A source for each kind, whose weight is its share."""
        total = sum(shares.values())
        return [
            Source(self._scenes(kind, 1 + int(count * share / total)), share, SCENE_ZOOM)
            for kind, share in shares.items()
        ]

    def note_losses(self, seconds: float, losses: dict[str, float]) -> None:
        with self._losses.open("a") as file:
            print(json.dumps({"minutes": seconds / 60} | losses), file=file)

    def losses(self) -> list[dict[str, float]]:
        """Each step's. Being killed may have cut a line short."""
        lines = self._losses.read_text().splitlines()
        return [json.loads(line) for line in lines if line.count("{") == line.count("}") == 1]

    def remove(self) -> None:
        shutil.rmtree(self.folder)

    def _scenes(self, kind: SceneKind, count: int) -> list[LabelledPhoto]:
        folder = self.folder / kind
        if not (folder / LABELS_FILE).exists():
            shutil.rmtree(folder, ignore_errors=True)
            render_data_set(kind, range(FIRST_SEED, FIRST_SEED + count), SCENE_SIZE, folder)
        return read_labels(folder / LABELS_FILE)
