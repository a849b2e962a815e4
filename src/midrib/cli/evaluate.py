"""Scores predictions, or a model, against labels."""

from dataclasses import asdict
from itertools import repeat
from pathlib import Path

import typer

from midrib.batch.scoring import Scorer
from midrib.cli.progress import progress_bar
from midrib.core import defaults
from midrib.core.errors import MidribError
from midrib.evaluation.metrics import metrics
from midrib.evaluation.photo import Tasks, figures_of, score_photo
from midrib.io.atomic import write_json
from midrib.io.labels.read import Reading, read_labels
from midrib.io.predictions import read_predictions
from midrib.io.provenance import Provenance, claim
from midrib.reporting.evaluation import write_report

METRICS_FILE, REPORT_FILE = "metrics.json", "evaluation.html"


def run(
    labels: Path,
    reading: Reading,
    predictions: Path | None,
    model: str | None,
    vein_model: str | None,
    out: Path,
) -> None:
    if predictions and (model or vein_model):
        raise MidribError("Give either --predictions or the models to run, not both.")
    photos = read_labels(labels, reading)
    tasks = Tasks.of(photos)
    claim(out, [METRICS_FILE, REPORT_FILE])
    if predictions:
        provenance = Provenance(settings={"predictions": predictions.name})
        scoring = map(score_photo, photos, read_predictions(predictions, photos), repeat(tasks))
    else:
        scorer = Scorer(tasks, model, vein_model or defaults.VEIN_MODEL)
        provenance, scoring = scorer.provenance, scorer(photos)  # type: ignore[assignment]
    with progress_bar() as bar:
        scores = list(bar.track(scoring, len(photos), description="evaluate"))
    if not (overall := figures_of(scores)):
        raise MidribError(
            "The labels can't judge these predictions. Leaves need leaf outlines, veins need vein "
            "labels, and cuts need cotyledons with midribs."
        )
    content = metrics(scores)
    write_json(out / METRICS_FILE, asdict(provenance) | content, indent=1)
    by_name = {score.truth.name: (score.truth, score.found) for score in scores}
    write_report(out / REPORT_FILE, content, by_name, provenance)
    lines = (f"{name}: {content[name]}" for name in overall if content[name] is not None)
    typer.echo("\n".join([*lines, f"Results are in {typer.format_filename(out)}"]))
