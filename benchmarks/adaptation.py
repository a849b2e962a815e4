"""Fine-tunes on ten photos of a crop that the starting model never saw, and scores on others.

python benchmarks/adaptation.py LABELS IMAGES WORK
"""

import json
import subprocess
import sys
from pathlib import Path

from midrib.batch.scoring import Scorer
from midrib.evaluation.metrics import rounded
from midrib.evaluation.photo import Tasks, figures_of
from midrib.io.labels.options import Format
from midrib.io.labels.read import Reading, read_labels
from midrib.io.labels.write import write_labels

START, TEST_SHARE = "fast", 1 / 3

if __name__ == "__main__":
    labels, images, work = map(Path, sys.argv[1:])
    photos = read_labels(labels, Reading(images))
    first_test = round(len(photos) * (1 - TEST_SHARE))
    write_labels(photos[: first_test : first_test // 10][:10], Format.COCO, work / "ten")
    train = ["train", "leaves", work / "ten", "--images", images, "--out", work / "model"]
    subprocess.run([Path(sys.executable).with_name("midrib"), *train], check=True)
    for model in (START, work / "model"):
        scores = list(Scorer(Tasks(leaves=True), model)(photos[first_test:]))
        found = rounded(figures_of(scores))
        row = {"model": str(model), "photos": len(scores)}
        print(json.dumps(row | {name: found[name] for name in ("sbd", "mask_ap")}))
