"""Renders the training scenes: python recipes/render_scenes.py DATA WORK"""

import sys
from pathlib import Path

import materials

from midrib.rendering.data_set import render_data_set
from midrib.rendering.kinds import SceneKind

FIRST_SEED = 100_000  # lower seeds are kept for tests and examples
SIDE_PX = 416
COUNTS = {
    SceneKind.TRAY: 300,
    SceneKind.SEEDLINGS: 1750,
    SceneKind.CANOPY: 1100,
    SceneKind.BROADLEAF: 1100,
    SceneKind.ROSETTES: 500,
}

if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    real = materials.collect(data)
    for kind, count in COUNTS.items():
        seeds = range(FIRST_SEED, FIRST_SEED + count)
        render_data_set(kind, seeds, (SIDE_PX, SIDE_PX), work / "scenes" / kind, real)
        print(f"{kind}: {count} scenes", flush=True)
