"""Where the dbt project and filemart's data are."""

import hashlib
import os
from collections.abc import Iterator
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


def project_files(root: Path) -> Iterator[Path]:
    for name in PROJECT_FILES:
        yield from filter(Path.is_file, [root / name, *sorted((root / name).rglob("*"))])


def digests() -> dict[str, str]:
    """A digest of each file that the marts depend on. Editors' hidden files are not among them."""
    root = project_dir()
    return {
        path.relative_to(root).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in project_files(root)
        if not path.is_relative_to(root / "charts") and not path.name.startswith((".", "~$"))
    }


def work_dir(name: str = "") -> Path:
    """A folder under warehouse/, all of which can be rebuilt from the lake, snapshots aside."""
    path = home() / "warehouse" / name
    path.mkdir(parents=True, exist_ok=True)
    return path
