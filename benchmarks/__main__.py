"""python -m benchmarks [NAME...] prints the rows of the tables in docs/performance.md."""

import importlib
import pkgutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

names = sys.argv[1:] or [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])]
for name in names:
    if name != "__main__" and (
        run := getattr(importlib.import_module(f"benchmarks.{name}"), "run", None)
    ):
        print(f"\n{name}", flush=True)
        with TemporaryDirectory(prefix="filemart-bench-") as folder:
            for figure in run(Path(folder)):
                print(figure, flush=True)
