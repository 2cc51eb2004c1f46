"""Tars, compressions, passwords and PGP: loaded, reloaded, purged and verified."""

import bz2
import gzip
import io
import lzma
import os
import re
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest
import pyzipper
from harness import zipped
from lakes import open_ledger, quietly

from filemart.api.purge import choosing
from filemart.api.verify import verify
from filemart.lake import purge
from filemart.lake.ingest import amend
from loaders.formats import containers
from loaders.formats.containers.compressions import zstd
from loaders.records import InputFile

PASSWORD = "correct hörse"
FILES = {"a.csv": b"who,n\nAnn,1\n", "in/b.csv": b"who,n\nBob,2\n"}


def tarred(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def with_aes(files):
    packed = io.BytesIO()
    with pyzipper.AESZipFile(packed, "w", pyzipper.ZIP_DEFLATED, encryption="WZ_AES") as archive:
        archive.setpassword(PASSWORD.encode())
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def with_the_older_cipher(files):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(content)
        subprocess.run(["zip", "-q", "-P", PASSWORD, "out.zip", *files], cwd=folder, check=True)
        return Path(folder, "out.zip").read_bytes()


class Keys:
    """We have a key with a passphrase. The bank and a stranger have keys that sign."""

    def __init__(self, home):
        self.home, self.fingerprints = home, {}
        # Stretching a passphrase takes a third of a second by default.
        Path(home, "gpg-agent.conf").write_text("s2k-count 65536\n")
        for name in ("we", "bank", "stranger"):
            made = self.gpg("--status-fd", "1", "--quick-gen-key", name, "future-default")
            self.fingerprints[name] = re.search(rb"KEY_CREATED . (\w+)", made)[1].decode()
        Path(home, "ours").write_bytes(self.gpg("--armor", "--export-secret-keys", "we"))
        Path(home, "theirs").write_bytes(self.gpg("--export", "bank", "stranger"))

    def gpg(self, *arguments, content=b""):
        options = ["--batch", "--pinentry-mode", "loopback", "--passphrase", PASSWORD]
        command = ["gpg", "--homedir", self.home, *options, *arguments]
        return subprocess.run(command, input=content, capture_output=True, check=True).stdout

    def sealed(self, content, *options, signer="bank"):
        signing = ["--local-user", signer, "--sign"] if signer else []
        return self.gpg("--recipient", "we", "--encrypt", *signing, *options, content=content)


@pytest.fixture(scope="module")
def made_keys():
    with tempfile.TemporaryDirectory() as home:  # short enough for the agent's socket
        yield Keys(home)
        subprocess.run(["gpgconf", "--homedir", home, "--kill", "gpg-agent"], check=True)


@pytest.fixture
def keys(made_keys, monkeypatch):
    files = os.pathsep.join(f"{made_keys.home}/{name}" for name in ("ours", "theirs"))
    monkeypatch.setenv("FILEMART_PGP_KEY_T", files)
    monkeypatch.setenv("FILEMART_PGP_PASSPHRASE", PASSWORD)
    return made_keys


@pytest.fixture
def unpack(tmp_path):
    def unpacked(content, *signers):
        """Each member's bytes, or why it has none."""
        file, found = InputFile("x", content, area="t"), {}
        for member in containers.members(file, "", tmp_path, signers):
            with member.file.open() as stream:
                found[member.path] = str(member.problem) if member.problem else stream.read()
        return found

    return unpacked


COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstd.compress]


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_a_compression_is_unpacked_whole_and_within_the_limit(unpack, compress, monkeypatch):
    assert unpack(compress(b"a\n") + compress(b"b\n")) == {"": b"a\nb\n"}
    assert unpack(compress(tarred(FILES))) == FILES
    assert "cut short" in unpack(compress(tarred(FILES))[:-9])[""]
    monkeypatch.setattr(containers, "MAX_FILE_BYTES", 4 << 20)
    assert "unpacks to over" in unpack(compress(bytes(1 << 20)) * 6)[""]


@pytest.mark.parametrize("length", [600, 1024, 1100, 2048])
def test_a_cut_tar_gives_none_of_its_files(unpack, length):
    assert "the tar is cut short" in unpack(tarred(FILES)[:length])[""]


def test_a_tar_gives_only_its_own_plain_files(unpack, monkeypatch):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        link = tarfile.TarInfo("link.csv")
        link.type, link.linkname = tarfile.SYMTYPE, "other.csv"
        archive.addfile(link)
    assert "a link" in unpack(packed.getvalue())["link.csv"]
    assert "climbs out" in unpack(tarred({"../a.csv": b"a"}))["../a.csv"]
    monkeypatch.setattr(containers, "MAX_MEMBERS", 1)
    assert "holds over 1 files" in unpack(tarred(FILES))[""]


@pytest.mark.parametrize("lock", [with_aes, with_the_older_cipher])
def test_a_zip_opens_with_its_sources_password(unpack, lock, monkeypatch):
    content = lock(FILES)
    assert "Set FILEMART_ZIP_PASSWORD_T or" in unpack(content)["a.csv"]
    monkeypatch.setenv("FILEMART_ZIP_PASSWORD", "another")
    assert "the password does not open it" in unpack(content)["a.csv"]
    monkeypatch.setenv("FILEMART_ZIP_PASSWORD_T", PASSWORD)
    assert unpack(content) == FILES


def test_only_the_declared_signer_is_let_in(unpack, keys):
    bank, text = keys.fingerprints["bank"], FILES["a.csv"]
    assert unpack(keys.sealed(zipped(FILES), "--armor"), bank) == FILES
    clear = keys.gpg("--local-user", "bank", "--clearsign", content=text)
    assert unpack(clear, bank) == {"": text}
    assert "changed after it was signed" in unpack(clear.replace(b"Ann,1", b"Ann,9"), bank)[""]
    for other in (text, keys.sealed(text, signer=""), keys.sealed(text, signer="stranger")):
        assert "no valid signature" in unpack(other, bank)[""]


def test_pgp_that_does_not_open_says_why(unpack, keys, monkeypatch):
    content = keys.sealed(FILES["a.csv"])
    symmetric = keys.gpg("--s2k-count", "65536", "--symmetric", content=b"a")
    assert unpack(symmetric) == {"": b"a"}
    assert "cut short or damaged" in unpack(content[:-9])[""]
    monkeypatch.setenv("FILEMART_PGP_KEY_T", f"{keys.home}/ours")
    assert unpack(content) == {"": FILES["a.csv"]}
    assert "signed by the unknown PGP key" in unpack(content, keys.fingerprints["bank"])[""]
    with monkeypatch.context() as patch:
        patch.setattr(containers, "MAX_FILE_BYTES", 1000)
        assert "unpacks to over" in unpack(keys.sealed(bytes(100_000)))[""]
    monkeypatch.setenv("FILEMART_PGP_PASSPHRASE", "another")
    for each in (content, symmetric):
        assert "passphrase is missing or wrong" in unpack(each)[""]
    monkeypatch.setenv("FILEMART_PGP_KEY_T", "-----BEGIN pasted")
    assert "pasted" not in unpack(content)[""]
    monkeypatch.delenv("FILEMART_PGP_KEY_T")
    assert "encrypted for the PGP key" in unpack(content)[""]


def test_a_purge_keeps_every_wrapper_and_the_rest_still_reloads(project, keys, unpack, monkeypatch):
    bank = keys.fingerprints["bank"]
    project.add(keys.sealed(FILES["a.csv"]), "a.csv.pgp", signer=bank)
    content = keys.sealed(with_aes({"x.tar.xz": lzma.compress(tarred(FILES))}))
    entries = project.load(**{"x.zip.pgp": content, "y.csv": "who,n\nEve,3\n"}).entries
    assert "FILEMART_ZIP_PASSWORD_T" in entries[0].reason
    assert "no valid signature" in entries[1].reason
    monkeypatch.setenv("FILEMART_ZIP_PASSWORD", PASSWORD)
    ledger = open_ledger()
    amend.reload(ledger, quietly, only_quarantined=True)
    assert [each.rows_loaded for each in ledger.loads(status=["loaded"])] == [1, 1]

    choosing.record(ledger, "a.csv")
    purge.erase(ledger, ledger.last_purge)
    [kept] = (project.path / "archive").rglob("x.zip.pgp")
    assert unpack(kept.read_bytes(), bank) == {"x.tar.xz/in/b.csv": FILES["in/b.csv"]}
    verdict = verify(ledger.workspace, quietly)
    assert (verdict.faults, verdict.notes) == ([], [])

    monkeypatch.delenv("FILEMART_ZIP_PASSWORD")
    assert "FILEMART_ZIP_PASSWORD" in amend.reload(ledger, quietly).left[0].reason
    assert "was not checked: it is encrypted" in verify(ledger.workspace, quietly).notes[0]
    monkeypatch.setenv("FILEMART_ZIP_PASSWORD", PASSWORD)
    again = amend.reload(ledger, quietly)
    assert (again.left, sum(each.rows_loaded for each in again.entries)) == ([], 1)
    stored = b"".join(each.read_bytes() for each in project.path.rglob("*") if each.is_file())
    assert PASSWORD.encode() not in stored
