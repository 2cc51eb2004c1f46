"""A copy of the project that 0.1.0 made, and a user edited, takes this release."""

import zipfile

import pytest
from harness import ROOT, Home, flights

from filemart.project import merging, stamp

WEATHER = {
    "models/staging/weather/_weather__sources.yml": """sources:
  - name: weather
    loader: weather_loader
    schema: raw
    tables:
      - name: days
        identifier: weather_days
        config:
          meta:
            needs:
              - {what: station, columns: [station]}
              - {what: date, columns: [observed_on], advice: Head its column Date.}
        columns:
          - {name: station, data_type: varchar}
          - {name: observed_on, data_type: date, config: {meta: {aliases: [Date]}}}
          - {name: rain_mm, data_type: double, config: {meta: {aliases: [Rain]}}}
""",
    "weather_loader.py": """from loaders.formats import delimited
from loaders.records import mostly_good
from loaders.sources import source


def read(file):
    yield from mostly_good(delimited.read(file, source("weather", "days")))
""",
    "models/marts/weather/fct_rainfall.sql": (
        "select station, observed_on, rain_mm from {{ live_rows(source('weather', 'days')) }}"
    ),
}
OWN_INCREMENTAL = {
    "models/marts/flights/agg_daily_flights.sql": """
{{ rebuild_by('flight_date', 'stg_flights__changes') }}
select
    flight_date,
    count(*) as flights,
    {{ build_stamp() }} as build_stamp
from {{ ref('fct_flights') }}
where {{ in_changed_groups() }}
group by flight_date
""",
    "models/marts/flights/agg_daily_flights.yml": """models:
  - name: agg_daily_flights
    config: {contract: {enforced: true}}
    columns:
      - name: build_stamp
        data_type: bigint
      - {name: flight_date, data_type: date}
      - {name: flights, data_type: bigint}
""",
}


@pytest.fixture
def old(bare_home):
    with zipfile.ZipFile(ROOT / "filemart/project/0.1.0.zip") as release:
        release.extractall(bare_home.path)
    return bare_home


def project_files(home):
    found = (path for path in home.path.rglob("*") if path.is_file())
    files = {path.relative_to(home.path).as_posix(): path.read_bytes() for path in found}
    return {n: c for n, c in files.items() if not n.startswith((".filemart", ".git", "warehouse"))}


def test_an_old_copy_gets_one_line_and_then_becomes_a_new_one(old, tmp_path):
    for command in ("run", "load", "status"):
        [line] = old.filemart(command, status=2).splitlines()
        assert "`filemart upgrade`" in line
    crlf = old.path / "dbt_project.yml"
    crlf.write_bytes(crlf.read_bytes().replace(b"\n", b"\r\n"))
    assert "`filemart reload`" in old.filemart("upgrade")
    assert project_files(old) == project_files(Home(tmp_path / "new").own_project())
    assert "already" in old.filemart("upgrade")
    old.filemart("status")


def test_an_earlier_release_does_not_take_a_project_back(bare_home):
    with zipfile.ZipFile(bare_home.own_project("none").path / stamp.STAMP, "a") as stamped:
        stamped.comment = b"0.10.0"
    for command in ("run", "upgrade"):
        assert "Install 0.10.0 or later" in bare_home.filemart(command, status=2)
    assert stamp.release_of(bare_home.path) == "0.10.0"


def test_deleted_areas_stay_deleted_and_an_edit_follows_a_moved_file(old):
    for path in old.path.glob("models/*/racecar/*"):
        path.unlink()
    (old.path / "charts/drilling.yml").unlink()
    old.edit("seeds/carriers.yml", "seeds:\n", "# Ask Operations before editing.\nseeds:\n")
    old.filemart("upgrade")
    assert [name for name in project_files(old) if "racecar" in name] == []
    assert not (old.path / "charts/drilling.yml").exists()
    assert not (old.path / "seeds/carriers.yml").exists()
    assert (old.path / "seeds/flights.yml").read_text().startswith("# Ask Operations")


def test_a_conflict_keeps_the_users_text_and_shows_ours(old):
    old.edit("profiles.yml", "loaders.engines.duckdb", "my_plugin")
    old.edit("macros/incremental/build_stamp.sql", "One number", "My number")
    old.edit("seeds/carriers.yml", "seeds:\n", "# Ask Operations.\nseeds:\n")
    (old.path / "seeds/flights.yml").write_text("# Mine, by the name that carriers.yml now has.")
    output = old.filemart("upgrade", status=3)
    assert "# Mine" in (old.path / "seeds/flights.yml").read_text()
    assert "Ask Operations" in (old.path / "seeds/carriers.yml.yours").read_text()
    assert "profiles.yml keeps your text" in output
    assert "(removed)" in output
    assert "my_plugin" in (old.path / "profiles.yml").read_text()
    assert (old.path / "profiles.yml.new").read_bytes() == (ROOT / "profiles.yml").read_bytes()
    assert "My number" in (old.path / "macros/incremental/build_stamp.sql.yours").read_text()


@pytest.mark.slow
def test_edits_survive_and_the_marts_are_the_same(old):
    # Only flights is built. With no edit, the other areas become the very files that `init` gives.
    for area in ("devices", "drilling", "racecar", "telemetry", "alerts"):
        for path in old.path.glob(f"models/*/{area}/*"):
            path.unlink()
    old.write(WEATHER | OWN_INCREMENTAL)
    old.edit(
        "models/marts/flights/fct_flights.sql",
        "    tail_number,",
        "    lower(tail_number) as tail_number,",
    )
    old.edit("seeds/carriers.csv", "AA,American Airlines", "AA,Our Partner")
    old.edit("dbt_project.yml", "\nflags:", "\nvars: {mine: 1}\n\nflags:")
    old.filemart("upgrade")

    old.drop("flights/a.csv", flights(1, 2))
    old.drop(
        "flights/b.csv", "FL_DATE,CARRIER,FL_NUM,ORIGIN,TAIL_NUM\n2024-06-02,AA,3,OMA,N123AA\n"
    )
    old.drop("weather/june.csv", "Station,Date,Rain (mm)\nOMA,2024-06-01,12.5\n")
    old.filemart("run")
    # What release 0.1.0 makes of the same project and files.
    assert old.value("select max(tail_number) from fct_flights") == "n123aa"
    assert old.value("select carrier_name from dim_carriers where carrier_code = 'AA'").startswith(
        "Our Partner"
    )
    assert old.rows("select flights from agg_daily_flights order by flight_date") == [(2,), (1,)]
    assert old.value("select rain_mm from fct_rainfall") == 12.5
    assert old.rows("from delays") == [("Omaha", 10)]


@pytest.mark.parametrize(
    ("users", "release", "merged", "left_out"),
    [
        ("aXcd", "abYd", "aXYd", ""),
        ("aXcd", "aXcY", "aXcY", ""),
        ("abcdX", "abcdY", "abcdXY", ""),
        ("abcdX", "abcdX", "abcdX", ""),
        ("acd", "Yabcd", "Yacd", ""),
        ("aXcd", "aYcdZ", "aXcdZ", "Y"),
        ("abXcd", "aYd", "abXcd", "Y"),
    ],
)
def test_lines_are_merged(users, release, merged, left_out):
    def text(letters):
        return "".join(f"{letter}\n" for letter in letters).encode()

    result = merging.lines(text("abcd"), text(users), text(release))
    assert (result.content, b"".join(result.left_out)) == (text(merged), left_out.encode())


def test_a_seed_is_merged_by_rows_however_it_was_saved():
    base = b"code,name\nA,One\nB,Two\nC,Three\nD,Four\n"
    users = "Code;Name\r\nX;Mía\r\nB;Mine\r\nA;One\r\nD;Four\r\n".encode("utf-8-sig")
    release = b"code,name,since\nA,One,1\nB,Two,2\nC,Three,3\nD,Vier,4\nX,Ours,5\nY,New,6\n"
    assert merging.rows(base, users, release).content.decode().splitlines() == [
        *("code,name,since", "X,Mía,", "B,Mine,", "A,One,1", "D,Vier,4", "Y,New,6")
    ]
