"""Files that are read where they lie: in a folder, on S3, and over SFTP, FTP and HTTP."""

import io
import os
import re
import shlex
import time
from pathlib import Path

import pytest
from harness import COMMAND, zipped
from lakes import open_ledger
from sources import servers

from filemart.api.purge import choosing
from filemart.lake import purge as lake
from filemart.lake.ingest.amend import reload, withdraw
from filemart.lake.ingest.load import load_paths
from filemart.lake.storage import remote
from loaders.settings.addresses import secret_in

ONE, TWO = "id,n\n1,1\n", "id,n\n1,1\n2,2\n"


@pytest.fixture(autouse=True)
def no_identity(monkeypatch, tmp_path):
    for name in [each for each in os.environ if each.startswith(("AWS_", "FSSPEC_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("HOME", str(tmp_path))
    remote.server.cache_clear()


def loaded(project):
    result = project.load()
    assert result.left == []
    return [(entry.path, entry.status, entry.rows_loaded) for entry in result.entries]


def mixed(project):
    """The exit status, the paths that were recorded, and why each other file was left."""
    remote.server.cache_clear()
    result = project.load()
    left = {each.url.rstrip("/").rpartition("/")[2]: each.reason for each in result.left}
    return result.exit_status, [entry.path for entry in result.entries], left


def write(path, content, modified):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    os.utime(path, (modified, modified))


def rows(*ids):
    return "id,n\n" + "".join(f"{each},{each}\n" for each in ids)


def purge(name):
    ledger = open_ledger()
    choosing.record(ledger, name)
    lake.erase(ledger, ledger.last_purge)


def follow_advice(reason):
    _, _, area, url = shlex.split(re.search("`(.*)`", reason)[1])
    result = load_paths(open_ledger(), lambda done, total: None, area, [Path(url)])
    return [(entry.path, entry.status) for entry in result.entries]


def failure(project):
    remote.server.cache_clear()
    result = project.load()
    [left] = result.left
    assert (result.exit_status, result.entries) == (1, [])
    return left.reason


def test_a_folders_files_stay_and_are_read_once_for_each_change(project):
    project.add(ONE, inbox="share/**/*.csv")
    assert "No such file" in failure(project)
    for name in "east/a.csv", "east/a.csv.part", "~$a.csv", "notes.txt":
        project.save(f"share/{name}", ONE)
    assert loaded(project) == [("east/a.csv", "loaded", 1)]
    assert loaded(project) == []
    grown = project.save("share/east/a.csv", TWO)
    assert loaded(project) == [("east/a.csv", "loaded", 2)]
    withdraw(open_ledger(), "2")
    assert (loaded(project), grown.read_text()) == ([], TWO)


@pytest.mark.parametrize(
    ("inbox", "cause"),
    [("landing/t", "filemart's own folders"), ("gs://bucket/*.csv", "FSSPEC_GS")],
)
def test_an_inbox_that_is_refused_holds_up_no_other_file(project, inbox, cause):
    project.add(ONE, inbox=inbox)
    result = project.load(**{"a.csv": ONE})
    assert [entry.status for entry in result.entries] == ["loaded"]
    assert cause in result.left[0].reason


def test_a_file_that_is_restored_with_its_earlier_time_is_recorded_each_time(project):
    project.add(ONE, key=("id",), inbox="share")
    for content, modified in [(rows(1), 100), (rows(2), 200)] * 3:
        write(project.path / "share/a.csv", content, modified)
        assert [path for path, _, _ in loaded(project)] == ["a.csv"]
        assert loaded(project) == []


def test_a_folder_that_is_closed_or_links_to_nothing_is_named_and_the_rest_loads(project):
    project.add(ONE, inbox="share/**/*.csv")
    for at, name in enumerate(["east/a.csv", "closed/b.csv", "lost+found/c.csv"]):
        write(project.path / "share" / name, rows(at), 100)
    share = project.path / "share"
    (share / "gone.csv").symlink_to("nowhere")
    (share / "east/circle").symlink_to("..")
    for name in "closed", "lost+found":
        (share / name).chmod(0)
    # Root may read anything, unless it gives that right up.
    obedient = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    output = project.call([*obedient, *COMMAND, "load"], 1)
    for name in "closed", "lost+found":
        (share / name).chmod(0o755)
    assert sorted(set(re.findall(r"Left \S*share/(.*)", output))) == [
        "closed: it cannot be read: Permission denied.",
        "gone.csv: it links to something that is not there.",
    ]
    assert "lost+found" not in output
    assert [load.path for load in project.ledger().loads()] == ["east/a.csv"]


def test_a_purged_file_stays_purged_until_it_is_asked_for_by_name(project):
    project.add(ONE, key=("id",), inbox="share")
    path, secret = project.path / "share/east/p.csv", rows(987654321)
    write(path, secret, 100)
    loaded(project)
    purge("p.csv")
    assert mixed(project) == (0, [], {})

    write(path, secret, 200)
    status, recorded, left = mixed(project)
    assert (status, recorded) == (0, [])
    assert "was purged as load 1" in left["p.csv"]

    write(path, secret + "5,5\n", 300)
    write(path.with_name("copy.zip"), zipped({"q.csv": secret}), 300)
    write(path.with_name("other.csv"), rows(6), 300)
    status, recorded, left = mixed(project)
    assert (status, recorded, sorted(left)) == (3, ["east/other.csv"], ["copy.zip", "p.csv"])
    whole = load_paths(open_ledger(), lambda done, total: None, "t", [path.parent])
    assert len(whole.left) == 2
    assert {each.name for each in project.path.glob("archive/t/*/*")} == {"other.csv"}

    path.with_name("copy.zip").unlink()
    assert follow_advice(left["p.csv"]) == [("east/p.csv", "loaded")]
    assert loaded(project) == []
    write(path, rows(7), 400)
    assert loaded(project) == [("east/p.csv", "loaded", 1)]


def test_a_purged_file_stays_purged_under_its_sources_new_name(project):
    project.add(ONE, inbox="share")
    write(project.path / "share/p.csv", rows(1), 100)
    loaded(project)
    purge("p.csv")
    renamed = project.text().replace("- name: t\n", "- name: u\n", 1)
    project.save("models/staging/t/_t__sources.yml", renamed)
    status, recorded, left = mixed(project)
    assert (status, recorded) == (0, [])
    assert "`filemart load u " in left["p.csv"]


def test_a_zip_does_not_bring_back_a_purged_member(project):
    project.add(ONE, key=("id",), inbox="share")
    path, content = project.path / "share/z.zip", zipped({"a.csv": rows(1), "b.csv": rows(2)})
    write(path, content, 100)
    loaded(project)
    purge("z.zip/a.csv")
    write(path, content, 200)
    status, recorded, left = mixed(project)
    assert (status, recorded) == (0, [])
    assert follow_advice(left["z.zip"]) == [("z.zip/a.csv", "loaded"), ("z.zip/b.csv", "duplicate")]
    write(path, content, 300)
    assert [status for _, status, _ in loaded(project)] == ["duplicate"] * 2


@pytest.fixture
def s3(tmp_path, monkeypatch):
    pytest.importorskip("s3fs")
    pytest.importorskip("moto")
    server = servers.S3(tmp_path)
    monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", server.key)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", server.secret)
    yield server
    server.stop()


@pytest.mark.slow
def test_s3(project, s3, monkeypatch):
    def put(key, text):
        s3.client.put_object(Bucket="drop", Key=key, Body=text.encode())

    project.add(ONE, key=("id",), inbox="s3://drop/in/**/*.csv")
    put("in/", "")
    assert loaded(project) == []
    put("in/east/a.csv", ONE)
    put("in/notes.txt", ONE)
    assert loaded(project) == [("east/a.csv", "loaded", 1)]
    seen = len(s3.log.read_text())
    assert loaded(project) == []
    assert re.findall(r"GET /drop/in", s3.log.read_text()[seen:]) == []
    put("in/east/a.csv", TWO)

    project.env |= {name: value for name, value in os.environ.items() if name.startswith("AWS_")}
    output = project.filemart("run").encode()
    assert project.value("select sum(n) from fct_t") == 3
    assert s3.client.list_objects_v2(Bucket="drop")["KeyCount"] == 3
    written = [path.read_bytes() for path in project.path.rglob("*") if path.is_file()]
    assert not any(s3.secret.encode() in each for each in [output, *written])

    project.edit("s3://drop", "s3://absent")
    assert "not there" in failure(project)
    project.edit("s3://absent", "s3://drop")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY_T", "wrong")
    assert "Check AWS_ACCESS_KEY_ID" in failure(project)


@pytest.mark.slow
def test_s3_objects_that_cannot_be_files_hold_up_no_other(project, s3):
    def put(key, text, **options):
        s3.client.put_object(Bucket="drop", Key=key, Body=text.encode(), **options)

    project.add(ONE, inbox="s3://drop/in")
    status, _, left = mixed(project)
    assert (status, "Check its spelling" in left["in"]) == (3, True)
    listings = re.findall(r"GET /drop\?\S*", s3.log.read_text())
    assert listings
    assert all("prefix=in" in each for each in listings)

    long = "é" * 130 + ".csv"
    put(f"in/{long}", rows(1))
    put("in/cold.csv", rows(2), StorageClass="GLACIER")
    put("in/east_$folder$", "")
    put("in/east/_temporary/0/a.csv", rows(3))
    status, recorded, left = mixed(project)
    assert (status, recorded, list(left)) == (3, [long], ["cold.csv"])
    assert "Glacier" in left["cold.csv"]
    again = reload(open_ledger(), lambda done, total: None)
    assert ([(e.load_id, e.path) for e in again.entries], again.left) == ([(1, long)], [])

    for each in s3.client.list_objects_v2(Bucket="drop")["Contents"]:
        s3.client.delete_object(Bucket="drop", Key=each["Key"])
    assert mixed(project) == (0, [], {})


@pytest.mark.slow
def test_s3_with_no_keys_signs_nothing(monkeypatch):
    pytest.importorskip("s3fs")
    assert remote.s3.S3("t", "s3://drop").filesystem.anon


@pytest.fixture
def sftp(tmp_path, project, monkeypatch):
    pytest.importorskip("paramiko")
    pytest.importorskip("asyncssh")
    server = servers.Sftp(tmp_path)
    (server.root / "in").mkdir()
    (server.root / "in/a.csv").write_text(ONE)
    project.add(ONE, inbox=f"sftp://reader@127.0.0.1:{server.port}/in/*.csv")
    monkeypatch.setenv("FILEMART_SFTP_KNOWN_HOSTS", str(server.known_hosts))
    yield server
    server.stop()


@pytest.mark.slow
@pytest.mark.parametrize("variable", ["FILEMART_SFTP_PASSWORD_T", "FILEMART_SFTP_KEY_FILE"])
def test_sftp(project, sftp, monkeypatch, variable):
    monkeypatch.setenv(variable, str(sftp.key_file) if "KEY" in variable else servers.PASSWORD)
    assert loaded(project) == [("a.csv", "loaded", 1)]
    assert (loaded(project), len(sftp.opened)) == ([], 1)
    (sftp.root / "in/a.csv").write_text(TWO)
    assert loaded(project) == [("a.csv", "loaded", 2)]
    assert (sftp.root / "in/a.csv").read_text() == TWO
    for same_files in "/in", "/in/a.csv":
        project.save(
            "models/staging/t/_t__sources.yml",
            re.sub('/in[^"]*"', f'{same_files}"', project.text()),
        )
        assert loaded(project) == []
    project.edit("/in/a.csv", "/absent")
    assert "not there" in failure(project)


@pytest.mark.slow
def test_sftp_sends_a_password_only_to_a_known_server(project, sftp, monkeypatch):
    assert "set FILEMART_SFTP_PASSWORD" in failure(project)
    monkeypatch.setenv("FILEMART_SFTP_PASSWORD", "a wrong one")
    assert "Authentication failed" in failure(project)
    sftp.passwords.clear()
    sftp.known_hosts.write_text("")
    assert "not found in known_hosts" in failure(project)
    assert sftp.passwords == []


@pytest.mark.slow
def test_sftp_names_what_it_cannot_read_and_loads_the_rest(project, sftp, monkeypatch):
    monkeypatch.setenv("FILEMART_SFTP_PASSWORD", servers.PASSWORD)
    project.edit("/in/*.csv", "/in/**/*.csv")
    write(sftp.root / "in/closed/b.csv", rows(2), 100)
    write(sftp.root / "elsewhere/c.csv", rows(3), 100)
    for name, target in {"gone.csv": "nowhere", "linked": "../elsewhere", "circle": "."}.items():
        (sftp.root / "in" / name).symlink_to(target)
    assert mixed(project) == (
        1,
        ["linked/c.csv", "a.csv"],
        {
            "closed": "it cannot be read: Permission denied",
            "gone.csv": "it links to something that is not there",
        },
    )


@pytest.mark.slow
def test_sftp_reads_known_hosts_with_marked_lines(project, sftp, monkeypatch):
    monkeypatch.setenv("FILEMART_SFTP_PASSWORD", servers.PASSWORD)
    own = sftp.known_hosts.read_text()
    key = own.partition(" ")[2]
    sftp.known_hosts.write_text(f"@cert-authority *.example.com {key}cut ssh-rsa AAA\n{own}")
    assert loaded(project) == [("a.csv", "loaded", 1)]
    sftp.passwords.clear()
    sftp.known_hosts.write_text(f"{own}@revoked * {key}")
    assert "revoked key" in failure(project)
    assert sftp.passwords == []


@pytest.mark.slow
@pytest.mark.parametrize("has_mlsd", [True, False])
def test_ftp_files_load_in_order_of_time(project, tmp_path, request, has_mlsd):
    pytest.importorskip("pyftpdlib")
    server = servers.Ftp(tmp_path, has_mlsd)
    request.addfinalizer(server.stop)
    project.add(ONE, inbox=f"{server.url}/**/*.csv")
    write(server.root / "a.csv", rows(1), 1_700_000_002)
    write(server.root / "east/b c.csv", rows(2), 1_700_000_001)
    (server.root / "empty").mkdir()
    status, recorded, left = mixed(project)
    assert (status, recorded, list(left)) == (1, ["east/b c.csv", "a.csv"], ["closed"])
    assert mixed(project)[1] == []
    project.edit("/**/*.csv", "/absent")
    assert "cannot be read" in failure(project)


@pytest.fixture
def web(tmp_path):
    pytest.importorskip("aiohttp")
    server = servers.Http(tmp_path)
    yield server
    server.stop()


def answer(request, text, status=200):
    request.send_response(status)
    request.end_headers()
    return io.BytesIO(text.encode())


@pytest.mark.parametrize("pattern", ["", "/", "/**/* 2024-*.csv"])
def test_http_files_have_their_names_and_load_in_order_of_time(project, web, pattern):
    project.add(ONE, inbox=f"{web.url}/my%20files{pattern}")
    write(web.root / "my files/a 2024-06-01.csv", rows(1), 1_700_000_002)
    write(web.root / "my files/Süd/b 50% 2024-06-02.csv", rows(2), 1_700_000_001)
    assert mixed(project) == (0, ["Süd/b 50% 2024-06-02.csv", "a 2024-06-01.csv"], {})
    web.requests.clear()
    assert loaded(project) == []
    assert [path for verb, path in web.requests if verb == "GET" and ".csv" in path] == []

    purge("a 2024-06-01.csv")
    os.utime(web.root / "my files/a 2024-06-01.csv", (1_700_000_003,) * 2)
    [reason] = mixed(project)[2].values()
    assert follow_advice(reason) == [("a 2024-06-01.csv", "loaded")]


def test_http_names_a_broken_link_and_ignores_those_that_are_no_files(project, web):
    links = ["?C=N;O=D", "../", "/", "#top", "mailto:a@example.com", "./a.csv", "gone.csv"]
    web.pages["/in/"] = lambda request: answer(request, "".join(f'<a href="{a}">' for a in links))
    write(web.root / "in/a.csv", ONE, 100)
    project.add(ONE, inbox=f"{web.url}/in/")
    assert mixed(project) == (1, ["a.csv"], {"gone.csv": "it cannot be read: it is not there"})


def test_an_http_download_ends_only_when_the_server_falls_silent(project, web, monkeypatch):
    import aiohttp

    def slowly(request):
        request.send_response(200)
        request.send_header("ETag", str(pause))
        request.send_header("Content-Length", str(len(TWO)))
        request.end_headers()
        for letter in TWO * (request.command == "GET"):
            request.wfile.write(letter.encode())
            time.sleep(pause)

    monkeypatch.setattr("filemart.lake.storage.remote.http.SILENCE_SECONDS", 1)
    monkeypatch.setattr("aiohttp.client.DEFAULT_TIMEOUT", aiohttp.ClientTimeout(total=1))
    web.pages["/a.csv"], pause = slowly, 0.1
    project.add(ONE, inbox=f"{web.url}/a.csv")
    assert loaded(project) == [("a.csv", "loaded", 2)]
    pause = 3
    assert "Timeout" in failure(project)


@pytest.mark.parametrize(
    "address",
    [
        "http://SECRETTOKEN@host/a.csv",
        "HTTPS://me:SECRETTOKEN@host/",
        "https://me:SECRET/TOKEN@host/",
        "sftp://me:SECRETTOKEN@host/in",
        "s3://SECRETTOKEN@bucket/in",
        "simplecache::https://SECRETTOKEN@host/a.csv",
        "https://host/a.csv?format=csv&token=1",
        "https://host/a.csv?format=csv;t=SECRETTOKEN",
        "https://host/a.csv?k=SECRETTOKEN",
        "https://host/a.csv?SECRETTOKEN",
        "https://host/a.csv#SECRETTOKEN",
        "az://container/in?sv=2024-01-01&sig=SECRETTOKEN",
    ],
)
def test_an_address_that_may_hold_a_secret_is_refused(address):
    assert "SECRET" not in secret_in(address)


@pytest.mark.parametrize(
    "address",
    [
        "sftp://user@host/in/*.csv",
        "sftp://user@host:2222/home/ann@example.com/",
        "abfs://container@account.dfs.core.windows.net/in",
        "s3://bucket/day_?_of_june.csv",
        "https://host:8443/@ann/export?format=csv&gid=1234567890&year=2024&from=2024-06-01&raw",
        "share/ann@example.com/what?is=this",
    ],
)
def test_a_harmless_address_is_taken(address):
    assert secret_in(address) is None


def test_a_token_in_an_address_is_written_and_printed_nowhere(project):
    def check(output):
        assert "FILEMART_HTTP_USER" in output
        written = [path.read_bytes() for path in project.path.rglob("*") if path.is_file()]
        return sum(b"SECRETTOKEN" in each for each in [output.encode(), *written])

    inbox, sample = "http://SECRETTOKEN@127.0.0.1/a.csv", project.save("a.csv", ONE)
    assert check(project.filemart("add", "t", sample, "--inbox", inbox, status=2)) == 0
    project.add(ONE, inbox="share")
    project.edit("share", inbox)
    assert check(project.filemart("run", status=1)) == 1  # the file that was edited


def test_an_export_that_is_made_on_request_with_credentials(project, web, monkeypatch):
    def export(request):
        login = request.headers["Authorization"]
        if (login, request.path) == ("Basic aHVzaDo=", "/export?format=csv&key=quiet"):
            return answer(request, content)
        return answer(request, "", 401)

    web.pages["/export"], content = export, ONE
    project.add(ONE, key=("id",), inbox=f"{web.url}/export?format=csv")
    monkeypatch.setenv("FILEMART_HTTP_QUERY_T", "key=quiet")
    monkeypatch.setenv("FILEMART_HTTP_USER", "hush")  # it names no source, so it is not sent
    reason = failure(project)
    assert "401 Unauthorized. Give any credentials in FILEMART_HTTP_USER_T" in reason
    assert "quiet" not in reason

    monkeypatch.setenv("FILEMART_HTTP_USER_T", "hush")
    assert mixed(project) == (0, ["export"], {})
    assert loaded(project) == []
    content = TWO
    assert loaded(project) == [("export", "loaded", 2)]
    written = [path.read_bytes() for path in project.path.glob("lake/**/*") if path.is_file()]
    assert not any(b"key=quiet" in each for each in written)
