"""Import dbt, less some work of its own that takes longer than a small build."""

import atexit
import gc
from dataclasses import MISSING
from functools import cache
from typing import Any


@cache
def dbt_runner_class() -> Any:
    from mashumaro.jsonschema import schema

    # dbt makes JSON schemas to validate with. To word each default in them, which validation
    # ignores, mashumaro compiles a class: 1.4 s in all.
    schema._default = lambda *_: MISSING
    from dbt.cli.main import dbtRunner

    atexit.register(gc.freeze)  # or Python takes half a second to free dbt's objects one by one
    return dbtRunner
