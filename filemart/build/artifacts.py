"""dbt's manifest.json and run_results.json, for catalogues, lineage tools and `--state`.

dbt would write both at each of its calls, and the manifest takes longer than a small build.
"""

import json
import uuid
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from filemart.build.dbt_runner import Dbt
from filemart.lake.storage import LocalStorage

_MANIFEST, _RESULTS = "manifest.json", "run_results.json"
_MANIFEST_OF = "manifest.digest"  # of the project that the manifest describes


def forget_results(dbt: Dbt) -> None:
    """So that a run which stops early does not leave another's results."""
    dbt.results.clear()
    (dbt.target_path() / _RESULTS).unlink(missing_ok=True)


def write(dbt: Dbt, seconds: float) -> None:
    """After a build, or a look that found nothing to build. Call it under the build lock."""
    folder, project = dbt.target_path(), dbt.last_project or dbt.project()
    storage, noted = LocalStorage(folder), folder / _MANIFEST_OF
    if not ((folder / _MANIFEST).exists() and noted.exists() and noted.read_text() == project):
        noted.unlink(missing_ok=True)
        storage.put(_MANIFEST, _as_json(dbt.manifest(project)))
        noted.write_text(project)
    metadata = {
        "dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v6.json",
        "dbt_version": version("dbt-core"),
        "generated_at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}",
        "invocation_id": str(uuid.uuid4()),
        "env": {},
    }
    results = list(map(_as_dbt_writes, dbt.results.values()))
    whole = {"metadata": metadata, "results": results, "elapsed_time": seconds}
    storage.put(_RESULTS, json.dumps(whole | {"args": {"which": "build"}}, default=str).encode())


def _as_json(manifest: Any) -> bytes:
    """dbt's own `write` streams it, which Python does without its fast encoder."""
    from dbt_common.utils.encoding import JSONEncoder

    content = manifest.writable_manifest().to_dict(omit_none=False, context={"artifact": True})
    return json.dumps(content, cls=JSONEncoder).encode()


def _as_dbt_writes(result: Any) -> Any:
    from dbt.artifacts.schemas.run import process_run_result

    return process_run_result(result).to_dict(omit_none=False)
