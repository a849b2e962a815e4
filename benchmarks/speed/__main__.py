"""Prints the tables of docs/performance.md: python benchmarks/speed WORK [PART...]"""

import sys
from importlib import import_module
from pathlib import Path

PARTS = "versus", "interfaces", "commands", "steps"

if __name__ == "__main__":
    work = Path(sys.argv[1]).resolve()
    work.mkdir(parents=True, exist_ok=True)
    for part in map(import_module, sys.argv[2:] or PARTS):
        print(f"\n{part.__doc__}\n")
        for row in part.rows(work):
            print("|", " | ".join(map(str, row)), "|", flush=True)
