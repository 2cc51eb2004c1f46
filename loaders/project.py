"""Where the dbt project and filemart's data are."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

# What makes up the dbt project, in a checkout and in the wheel.
PROJECT_FILES = (
    "dbt_project.yml",
    "profiles.yml",
    ".sqlfluff",
    "charts",
    "macros",
    "models",
    "seeds",
    "snapshots",
    "tests/data",
)


# The demo has a home of its own, so that generated rows never mix with real ones.
DEMO_HOME = "demo"


def home() -> Path:
    return Path(os.environ.get("FILEMART_HOME") or ".").resolve()


def bundled_project() -> Path:
    package = Path(__file__).parent
    # An editable install leaves a stale copy of the project, so the checkout's comes first.
    return package.parent if (package.parent / "dbt_project.yml").exists() else package / "bundled"


def project_dir() -> Path:
    return Path.cwd() if Path("dbt_project.yml").exists() else bundled_project()


def project_files(root: Path, names: Sequence[str] = PROJECT_FILES) -> Iterator[Path]:
    for name in names:
        yield from filter(Path.is_file, [root / name, *sorted((root / name).rglob("*"))])


def fingerprint(names: Sequence[str] = PROJECT_FILES) -> str:
    """A digest that changes whenever one of these files or folders of the project does."""
    root, digest = project_dir(), hashlib.sha256()
    for path in project_files(root, names):
        digest.update(bytes(path.relative_to(root)) + b"\0" + path.read_bytes() + b"\0")
    return digest.hexdigest()


def work_dir(name: str = "") -> Path:
    """A folder under warehouse/, all of which can be rebuilt from the lake, snapshots aside."""
    path = home() / "warehouse" / name
    path.mkdir(parents=True, exist_ok=True)
    return path
