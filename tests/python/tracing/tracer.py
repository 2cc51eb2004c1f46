"""`filemart trace` many times in one process, which has dbt parse the project only once."""

import json
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filemart.workspace import Workspace


class Tracer:
    def __init__(self, process):
        self._process = process

    def __call__(self, mart, where="true", **options):
        """The document that --json prints."""
        print(json.dumps({"mart": mart, "where": where, **options}), file=self._process.stdin)
        self._process.stdin.flush()
        return json.loads(self._process.stdout.readline())

    def lines(self, mart, where, *more):
        """The role, file name and line of each line of the one row that matches."""
        found = self(mart, where)
        assert (found["error"], found.get("matched")) == (None, 1)
        return [
            (line["role"], line["file"].split("/", 1)[1], line["line_number"], *map(line.get, more))
            for line in found["rows"][0]["lines"]
        ]


@contextmanager
def tracer_of(home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, __file__], cwd=home.path, env=home.env, **pipes) as own:
        yield Tracer(own)


def _serve():
    sys.path[0] = str(Path(__file__).parents[1])
    import warm_dbt

    from filemart.build.dbt_runner import Dbt
    from filemart.cli import document
    from filemart.past.trace import trace
    from filemart.process import tune
    from loaders.errors import FilemartError

    tune()
    warm_dbt.skip_repeated_work()
    output, parse, parsed = document.reserve_output(), Dbt.parse, []
    once = cache(lambda: parse(parsed[0]))
    Dbt.parse = lambda dbt: parsed.append(dbt) or once()
    for line in sys.stdin:
        try:
            result = trace(Workspace.here(), **json.loads(line))
        except FilemartError as error:
            result = document.Failure(error.exit_status, str(error))
        print(document.as_json(result), file=output, flush=True)


if __name__ == "__main__":
    _serve()
