"""The command line that both training recipes share."""

import json
import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from midrib.training.schedule import Schedule


def parser(description: str, rate: float) -> ArgumentParser:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("midrib").setLevel(logging.INFO)
    options = ArgumentParser(description=description)
    for name in ("data", "work", "out"):
        options.add_argument(name, type=Path)
    options.add_argument("--minutes", type=float, required=True)
    options.add_argument("--init", type=Path, help="a model folder to go on from")
    options.add_argument("--config", type=json.loads, default={}, help="fields to change, as JSON")
    options.add_argument("--rate", type=float, default=rate)
    options.add_argument("--workers", type=int, default=0)
    options.add_argument("--seed", type=int, default=0)
    return options


def run_of(args: Namespace) -> tuple[Schedule, Path]:
    """The schedule, and where its checkpoint goes."""
    schedule = Schedule(args.minutes, args.rate, workers=args.workers, seed=args.seed)
    return schedule, args.work / f"{args.out.name}.checkpoint"
