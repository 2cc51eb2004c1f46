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

    _drop_debug_events()
    # Python would search dbt's objects for garbage again and again, and free each at the end.
    gc.freeze()
    atexit.register(gc.freeze)
    return dbtRunner


def _drop_debug_events() -> None:
    """No log of filemart's takes them, yet dbt would spend a tenth of each node on wording them."""
    from dbt_common.events.event_manager import EventManager
    from dbt_common.events.event_manager_client import ctx_set_event_manager

    class FromInfoUp(EventManager):
        def fire_event(self, e: Any, level: Any = None, *others: Any, **named: Any) -> None:
            if (level or e.level_tag()) != "debug":
                super().fire_event(e, level, *others, **named)

    ctx_set_event_manager(FromInfoUp())
