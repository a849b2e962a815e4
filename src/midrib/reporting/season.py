"""What a report needs to know of a run, gathered a photo at a time."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from midrib.io.coco import Record
from midrib.io.results import PhotoResult, Status
from midrib.phenotyping.growth import Curve

MAX_DOUBTS, SAMPLES = 200, 6
EPOCH = datetime(2000, 1, 1)
LOW_SCORE = 0.4  # the median of a photo whose leaves are mostly doubtful


@dataclass(frozen=True)
class Mention:
    name: str
    note: str
    overlay: str | None


class Season:
    """A curve's x is the day, or the photo's number if it has no time. Its key says which."""

    def __init__(self) -> None:
        self.photos = self.leaves = self.cuts = self.doubtful = self.timed = 0
        self.statuses, self.warnings, self.skips = Counter[str](), Counter[str](), Counter[str]()
        self.grades, self.sizes = Counter[str](), Counter[int]()  # by the log2 of the area
        self.doubts: list[Mention] = []
        self.samples: list[Mention] = []
        self.curves: dict[tuple[str, bool], dict[str, Curve]] = defaultdict(
            lambda: defaultdict(Curve)
        )
        self.tracks: dict[int, Record] = {}

    def add(self, result: PhotoResult) -> None:
        self.photos, self.leaves = self.photos + 1, self.leaves + len(result.leaves)
        self.timed += bool(result.time)
        self.statuses[str(result.status)] += 1
        self.warnings.update(result.warnings)
        self.cuts += sum(leaf.get("decision") == "cut" for leaf in result.details)
        self.skips.update(f["reason"] for f in result.details if f.get("decision") == "skip")
        self.grades.update(row["grade"] for row in result.traits if row.get("grade"))
        self.sizes.update(int(row["area_px"]).bit_length() - 1 for row in result.traits)
        self._mention(result)
        if result.status is not Status.UNREADABLE:
            self._extend_curves(result)

    def _mention(self, result: PhotoResult) -> None:
        overlay = next((path for path in result.files if path.startswith("overlays/")), None)
        scores = [row["score"] for row in result.traits]
        notes = [*filter(None, [result.error]), *result.warnings]
        notes += ["no_plant"] * (result.status is Status.NO_PLANT)
        notes += ["low_scores"] * bool(scores and np.median(scores) < LOW_SCORE)
        self.doubtful += bool(notes)
        if notes and len(self.doubts) < MAX_DOUBTS:
            self.doubts.append(Mention(result.file_name, ", ".join(notes), overlay))
        elif overlay and not notes:  # reservoir sampling
            place = int(np.random.default_rng(self.photos).integers(self.photos))
            place = len(self.samples) if len(self.samples) < SAMPLES else place
            if place < SAMPLES:
                note = f"{len(result.leaves)} leaves"
                self.samples[place : place + 1] = [Mention(result.file_name, note, overlay)]

    def _extend_curves(self, result: PhotoResult) -> None:
        x, timed = float(self.photos), bool(result.time)
        if result.time:
            x = (datetime.fromisoformat(result.time) - EPOCH) / timedelta(days=1)
        series = str(result.facts.get("series", ".")).strip(".")
        rows = [("photo", series, result.facts)]
        rows += [("region", f"{series} {row['region']}".strip(), row) for row in result.plants]
        for row in (row for row in result.traits if "track_id" in row):
            rows.append(("leaf", str(row["track_id"]), row))
            known = {"series": result.facts["series"], "first_time": result.time}
            track = self.tracks.setdefault(row["track_id"], known | {"region": row.get("region")})
            track |= {"last_time": result.time, "photos": track.get("photos", 0) + 1}
        for kind, name, row in rows:
            for trait in ("leaf_count", "area_px", "area_mm2"):
                if row.get(trait) is not None:
                    self.curves[f"{kind} {trait}", timed][name].add(x, row[trait])
