"""The names in benchmarks/accuracy.py, which is a script and no package."""

import runpy
from pathlib import Path

ACCURACY = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/accuracy.py"))
