"""The published findings, and which of them no run has reported yet."""

import hashlib
from collections.abc import Collection

from filemart.home import work_dir
from filemart.marts import reports
from filemart.results import Finding

_STANDING = """
    select
        findings.area, kind, load_id, concat(nullif(folder, '') || '/', findings.file_name),
        detail, advice
    from fct_findings as findings left join fct_file_loads using (load_id)
    order by finding_number"""


def standing() -> list[Finding]:
    return list(map(Finding._make, reports.report(_STANDING).rows))


def take_new(left_out: Collection[str] = ()) -> list[Finding]:
    """Each comes once, or again if it went away and came back. Call it under the build lock.

    Those of areas that were `left_out` wait: they may come of new files meeting old tables.
    """
    path = work_dir() / "findings-reported"
    reported = set(path.read_text().split()) if path.exists() else set()
    # Digests, because a finding may quote data that must be erasable.
    found = {hashlib.sha256(repr(each[:5]).encode()).hexdigest()[:16]: each for each in standing()}
    new = {key: e for key, e in found.items() if key not in reported and e.area not in left_out}
    if (kept := (reported if left_out else reported & found.keys()) | new.keys()) != reported:
        path.write_text("\n".join(sorted(kept)))
    return list(new.values())
