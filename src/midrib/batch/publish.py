"""Writes the result files and the report from the journal."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from midrib.io import columns
from midrib.io.metadata import Metadata, given_time
from midrib.io.results import PhotoResult, ResultFiles
from midrib.reporting.report import write_report
from midrib.reporting.season import Season


def titles(metadata: Metadata) -> dict[str, str]:
    """The user's columns, renamed where midrib has one of the name."""
    return {c: f"{c}_given" if c.casefold() in columns.OWN else c for c in metadata.columns}


def described(results: Iterable[PhotoResult], metadata: Metadata) -> Iterator[PhotoResult]:
    renamed = titles(metadata)
    for result in results:
        own, is_complete = metadata.of(result.file_name)
        time, is_given = given_time(own)
        lacks = {"no_metadata": not is_complete, "unclear_time": is_given and not time}
        # A bare date must not displace the time of day that the photo has.
        is_news = time and not (result.time or "").startswith(
            time.isoformat().removesuffix("00:00:00")
        )
        yield replace(
            result,
            facts=result.facts | {renamed[name]: text for name, text in own.items()},
            time=time.isoformat() if time and is_news else result.time,
            warnings=result.warnings + [name for name, applies in lacks.items() if applies],
        )


def publish(results: Iterable[PhotoResult], files: ResultFiles) -> Season:
    season = Season()
    with files.writing() as add:
        for result in results:
            add(result)
            season.add(result)
    write_report(files.folder, season, files.provenance)
    return season
