"""What `midrib track` adds to the results: pictures with track ids, and a row for each track."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from midrib.io import columns, rle
from midrib.io.atomic import replacing
from midrib.io.photos import read_frame
from midrib.io.pictures import jpeg, picture_path
from midrib.io.results import PhotoResult, ResultFiles
from midrib.reporting import pictures
from midrib.reporting.season import Season


def with_overlays(
    results: Iterable[PhotoResult], photos: dict[str, Path], files: ResultFiles
) -> Iterator[PhotoResult]:
    for result in results:
        others = [path for path in result.files if not path.startswith("overlays/")]
        if result.size and result.file_name in photos:
            masks = {
                f["track_id"]: rle.decode(f["segmentation"], *result.size) for f in result.leaves
            }
            overlay = pictures.draw_leaves(read_frame(photos[result.file_name]), masks)
            others.append(picture_path("overlays", result.file_name, ".track.jpg"))
            with replacing(files.folder / others[-1]) as draft:
                draft.write_bytes(jpeg(overlay.pixels, files.provenance.as_text()))
        yield replace(result, files=others)


def write_tracks(season: Season, files: ResultFiles) -> None:
    rows, stamp = [], files.provenance.as_columns()
    for id, known in season.tracks.items():
        row = {"track_id": id} | known | stamp
        row |= {
            k: known[k] and datetime.fromisoformat(known[k]) for k in ("first_time", "last_time")
        }
        for unit in ("px", "mm2"):
            for timed in (False, True):
                if curve := season.curves[f"leaf area_{unit}", timed].get(str(id)):
                    ends = {"first": curve.first[1], "last": curve.last[1], "max": curve.largest}
                    row |= {f"{end}_area_{unit}": area for end, area in ends.items()}
                    rate = curve.relative_rate if timed else None
                    row["relative_growth_per_day"] = rate and round(rate, 5)
        rows.append(row)
    for suffix, table in files.writers().items():
        with table(files.folder / f"tracks{suffix}", columns.TRACKS | columns.STAMP) as add:
            for row in rows:
                add(row)
