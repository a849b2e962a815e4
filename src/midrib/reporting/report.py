"""The page that sums up a run."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import numpy as np
from PIL import Image

from midrib.geometry import affine
from midrib.io.provenance import Provenance
from midrib.reporting import page
from midrib.reporting.season import EPOCH, Mention, Season

REPORT_FILE = "report.html"
MAX_PICTURES, PICTURE_PX, MAX_LINES = 12, 640, 60
PLOTS = {
    "Leaves in each photo": ("photo leaf_count",),
    "Leaf area in each photo": ("photo area_mm2", "photo area_px"),
    "Leaf area of each region": ("region area_mm2", "region area_px"),
    "Area of each leaf": ("leaf area_mm2", "leaf area_px"),
}


def summary(season: Season) -> list[str]:
    odd = Counter({status: n for status, n in season.statuses.items() if status != "ok"})
    lines = [f"Photos: {season.photos}{_tally(odd)}", f"Leaves: {season.leaves}"]
    if season.tracks:
        lines.append(f"Tracks: {len(season.tracks)}")
    if season.cuts or season.skips:
        lines += [f"Cuts: {season.cuts}", f"Skips: {season.skips.total()}{_tally(season.skips)}"]
    if season.warnings:
        lines.append(f"Warnings: {season.warnings.total()}{_tally(season.warnings)}")
    return lines


def write_report(folder: Path, season: Season, provenance: Provenance) -> None:
    parts = [*(page.element("p", line) for line in summary(season)), *_plots(season)]
    if season.sizes:
        counts = {f"{2**n} to {2 ** (n + 1) - 1}": season.sizes[n] for n in sorted(season.sizes)}
        parts += [page.element("h2", "Leaves by area, in pixels"), page.bars(counts)]
    if season.grades:
        parts += [page.element("h2", "Leaves by occlusion grade"), page.bars(season.grades)]
    if season.doubts:
        parts.append(page.element("h2", f"Photos that need a look: {season.doubtful}"))
        parts.append(page.table({"Why": {doubt.name: doubt.note for doubt in season.doubts}}))
        parts.append(_gallery(folder, season.doubts))
    if season.samples:
        parts += [page.element("h2", "A sample of the others"), _gallery(folder, season.samples)]
    page.write_page(folder / REPORT_FILE, "Leaf report", parts, provenance)


def _plots(season: Season) -> Iterator[str]:
    timed = 2 * season.timed >= season.photos - season.statuses["unreadable"]
    for title, keys in PLOTS.items():
        key = next((key for key in keys if season.curves.get((key, timed))), None)
        curves = season.curves[key, timed] if key else {}
        longest = sorted(curves, key=lambda name: -curves[name].count)[:MAX_LINES]
        lines = {name: curves[name].points for name in longest if curves[name].count > 1}
        if key and lines:
            start = np.floor(min(points[0, 0] for points in lines.values())) * timed
            x_name = f"days from {EPOCH + timedelta(start):%Y-%m-%d}" if timed else "photo"
            shown = f" ({len(lines)} of {len(curves)})" * (len(lines) < len(curves))
            yield page.element("h2", title + shown)
            moved = {name: points - np.array([start, 0]) for name, points in lines.items()}
            yield page.plot(x_name, moved, key.split()[1])


def _gallery(folder: Path, mentions: list[Mention]) -> str:
    pictures = []
    for mention in [mention for mention in mentions if mention.overlay][:MAX_PICTURES]:
        with suppress(OSError), Image.open(folder / str(mention.overlay)) as image:
            size = np.ceil(np.multiply(image.size, PICTURE_PX / max(image.size))).astype(int)
            small = affine.resize(np.asarray(image), tuple(size.tolist()))
            pictures.append(page.picture(small, f"{mention.name}: {mention.note}"))
    return f'<div class="gallery">{"".join(pictures)}</div>'


def _tally(counts: Counter[str]) -> str:
    parts = ", ".join(f"{count} {name}" for name, count in counts.most_common())
    return f" ({parts})" if parts else ""
