"""Trains each ablation and baseline on the same batches, and prints the table in docs/ablations.md.

python benchmarks/ablations DATA WORK
"""

import argparse
import json
from pathlib import Path

import leaf_runs
import torch
import vein_runs
from budget import Budget

from midrib.io.atomic import write_json

RUNS = {"leaves": leaf_runs, "veins": vein_runs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="keeps scenes and rows, so that a run can go on")
    parser.add_argument("--task", nargs="+", choices=list(RUNS), default=list(RUNS))
    parser.add_argument("--steps", type=int, default=300)
    args = parser.parse_args()
    for task in args.task:
        rows = {}
        for number, name in enumerate(RUNS[task].VARIANTS):
            folder = args.work / f"{task}-{args.steps}-{number}"
            budget = Budget(args.data, args.work, folder, args.steps, int("other seed" in name))
            if not (scores := folder / "scores.json").exists():
                torch.manual_seed(budget.seed)
                write_json(scores, RUNS[task].scores(name, budget))
            rows[name] = json.loads(scores.read_bytes())
        _print({name: row | RUNS[task].cost(name) for name, row in rows.items()})


def _print(rows: dict[str, dict[str, float | None]]) -> None:
    columns = list(next(iter(rows.values())))
    print("|", " | ".join(["Network", *columns]), "|\n" + "|---" * (1 + len(columns)) + "|")
    for name, row in rows.items():
        cells = ("" if row[column] is None else str(row[column]) for column in columns)
        print("|", " | ".join([name, *cells]), "|")
    print()


if __name__ == "__main__":
    main()
