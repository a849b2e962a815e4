"""Pastes whole leaves into training scenes: python recipes/paste_scenes.py DATA WORK"""

import sys
from pathlib import Path

import clippings
import numpy as np
from PIL import Image

from midrib.io import coco
from midrib.io.atomic import write_json
from midrib.io.provenance import Provenance
from midrib.rendering import noise
from midrib.rendering.data_set import LABELS_FILE
from midrib.training.pasting import OVERLAPPING, Pile, ground_for

NAME, COUNT, SIDE_PX = "pasted", 2400, 384
GIRTH_PX, LAYERS_OF_COVER, MAX_LEAVES = (45, 160), (0.15, 1.5), 40
CLUSTER_CHANCE, SHADE_CHANCE = 0.55, 0.3


def scene(rng: np.random.Generator, species: list, grounds: list) -> Pile:
    pile = Pile(rng, species[rng.integers(len(species))], ground_for(rng, grounds, SIDE_PX))
    girth_px, spread = noise.log_uniform(rng, *GIRTH_PX), rng.uniform(0.08, 0.3)
    count = noise.log_uniform(rng, *LAYERS_OF_COVER) * (SIDE_PX / girth_px) ** 2
    centre = rng.uniform(0.2, 0.8, 2) * SIDE_PX
    for _ in range(min(2 + int(count), MAX_LEAVES)):
        pile.lay(centre, girth_px * np.exp(rng.normal(0, spread)))
        near, far = pile.beside(centre, 2 * girth_px, OVERLAPPING), rng.uniform(0, SIDE_PX, 2)
        centre = near if rng.random() < CLUSTER_CHANCE else far
    if rng.random() < SHADE_CHANCE:  # a shadow's edge across a leaf is no leaf's edge
        field = noise.blobs(rng, pile.ids.shape, girth_px * rng.uniform(0.8, 3))
        shade = np.clip(field * noise.log_uniform(rng, 2, 20), 0, 1) * rng.uniform(0.2, 0.6)
        pile.image = (pile.image * (1 - shade[..., None])).astype(np.uint8)
    return pile


def saved(pile: Pile, path: Path) -> coco.AnnotatedImage:
    Image.fromarray(pile.image).save(path, quality=92)
    return {"file_name": path.name, "width": SIDE_PX, "height": SIDE_PX, "complete": True}, [
        coco.annotation(visible, coco.LEAF["id"], SIDE_PX, SIDE_PX)
        | {"attributes": {"whole_area_px": whole.area_px}}
        for visible, whole in pile.leaves()
    ]


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    folder, rng = work / "scenes" / NAME, np.random.default_rng(0)
    (folder / "images").mkdir(parents=True)
    parts = clippings.species(data, work), clippings.grounds(data)
    records = [saved(scene(rng, *parts), folder / f"images/{n}.jpg") for n in range(COUNT)]
    write_json(folder / LABELS_FILE, coco.data_set(records, [coco.LEAF], Provenance()))
