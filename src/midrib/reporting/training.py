"""What `midrib train` leaves beside a model: scores before and after, and loss curves."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from midrib.io.atomic import write_json
from midrib.io.provenance import Provenance
from midrib.reporting import page

RECORD_FILE, REPORT_FILE = "training.json", "training.html"
HEADLINES = "sbd", "mask_ap", "main_centre_line_f1", "branch_centre_line_f1", "good_pct"
CURVE_POINTS = 50


@dataclass(frozen=True)
class Outcome:
    start: str
    minutes: float
    steps: int
    split_by: str
    training_photos: list[str]
    validation_photos: list[str]
    before: dict[str, float | None]
    after: dict[str, float | None]

    def summary(self) -> list[str]:
        pairs = {
            name: (before, after)
            for name in HEADLINES
            if (before := self.before.get(name)) is not None
            and (after := self.after.get(name)) is not None
        }
        lines = [
            f"Trained for {self.steps} steps on {len(self.training_photos)} photos. "
            f"Held out: {len(self.validation_photos)}, split by {self.split_by}.",
            *(f"{name}: {before} before, {after} after" for name, (before, after) in pairs.items()),
        ]
        if worse := [name for name, (before, after) in pairs.items() if after < before]:
            lines.append(f"The new model is worse than '{self.start}' in {' and '.join(worse)}.")
        return lines


def write_report(folder: Path, outcome: Outcome, losses: list[dict[str, float]]) -> None:
    curves, provenance = _curves(losses), Provenance()
    write_json(folder / RECORD_FILE, asdict(provenance) | asdict(outcome) | {"losses": curves}, 1)
    minutes = curves.pop("minutes")
    parts = [
        *(page.element("p", line) for line in outcome.summary()),
        page.element("h2", "Losses"),
        page.plot("minutes", {name: np.c_[minutes, loss] for name, loss in curves.items()}),
        page.element("h2", "On the held-out photos"),
        page.table({"Before": outcome.before, "After": outcome.after}),
    ]
    page.write_page(folder / REPORT_FILE, "Training", parts, provenance)


def _curves(losses: list[dict[str, float]]) -> dict[str, list[float]]:
    """Means over stretches of steps. A step that lacks a loss counts as 0."""
    names = list(dict.fromkeys(name for step in losses for name in step))
    rows = np.nan_to_num(sorted([step.get(name, 0) for name in names] for step in losses))
    means = [part.mean(0) for part in np.array_split(rows, min(CURVE_POINTS, len(rows)))]
    return dict(zip(names, np.round(means, 4).T.tolist(), strict=True))
