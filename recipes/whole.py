"""Trains the bundled model of a leaf's hidden part. See recipes/README.md."""

import clippings
import credits
import numpy as np
import options
import paste_scenes
import render_scenes

import midrib
from midrib.inference.card import Card, Preprocessing
from midrib.inference.surroundings import SIDE_PX
from midrib.networks.completion import Completion
from midrib.training.completion import CompletionObjective, Stacks, Truth
from midrib.training.export import export, load_weights
from midrib.training.loop import train
from midrib.training.pasting import OVERLAPPING, Pile, ground_for

RENDERED = "tray", "seedlings", "canopy", "broadleaf", "rosettes"
RENDERED_CHANCE, DENSE_CHANCE = 0.17, 0.2  # the other scenes are of small heaps
PHOTO_PX, HEAPS_A_SIDE, GIRTH_PX = 512, 3, (58, 85)
MORE_LEAVES_CHANCES = 0.03, 0.7, 0.2, 0.07  # that a heap has so many beyond its first


def heaps(rng: np.random.Generator, species: list, grounds: list) -> Pile:
    pile = Pile(rng, species[rng.integers(len(species))], ground_for(rng, grounds, PHOTO_PX))
    usual_px, spread = rng.uniform(*GIRTH_PX), rng.uniform(0.03, 0.22)
    for cell in np.ndindex(HEAPS_A_SIDE, HEAPS_A_SIDE):
        centre = np.add(cell, 0.5) * PHOTO_PX / HEAPS_A_SIDE
        count = 1 + rng.choice(len(MORE_LEAVES_CHANCES), p=MORE_LEAVES_CHANCES)
        first_px, *others = usual_px * np.exp(rng.normal(0, spread, count))
        pile.lay(centre, first_px)
        for girth_px in others:
            pile.lay(pile.beside(centre, first_px + girth_px, OVERLAPPING), girth_px)
    return pile


def main() -> None:
    parser = options.parser(__doc__, rate=4e-3)
    parser.add_argument("--model", default="fast", help="the leaf model whose masks it learns from")
    args = parser.parse_args()
    network = Completion()
    if args.init:
        load_weights(network, args.init)
    sets = [render_scenes.read(args.work, kind) for kind in RENDERED]
    parts = clippings.species(args.data, args.work), clippings.grounds(args.data)

    def scene(rng: np.random.Generator) -> Truth:
        if (draw := rng.random()) > RENDERED_CHANCE:
            pile = (paste_scenes.scene if draw > 1 - DENSE_CHANCE else heaps)(rng, *parts)
            return pile.image, pile.leaves()
        photos = sets[rng.integers(len(sets))]
        photo = photos[rng.integers(len(photos))]
        masks = ((f.segmentation, f.whole_segmentation) for f in photo.leaves)
        return photo.pixels(), [(photo.mask(one), photo.mask(other)) for one, other in masks]

    stacks = Stacks(
        scene, lambda p: [leaf.mask for leaf in midrib.find_leaves(p, model=args.model)]
    )
    train(CompletionObjective(network), stacks, *options.run_of(args))
    card = Card(
        task="whole",
        config={},
        preprocessing=Preprocessing(view="leaf", side_px=SIDE_PX),
        training_data=[
            credits.ALL[name] for name in ("rendered", "cucumber", "grape", "soil", "rumex")
        ],
        recipe="recipes/whole.py",
    )
    export(network, card, args.out)


if __name__ == "__main__":
    main()
