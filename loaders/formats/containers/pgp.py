"""Decrypt with GnuPG, in a keyring that holds only the keys that the environment names."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from loaders.errors import BadFileError
from loaders.formats.containers.keys import PGP_KEY, PGP_PASSPHRASE, LockedError, secret

# A message starts with armour, or with one of these packets and its version.
_START = re.compile(
    rb"(\xef\xbb\xbf)?\s*-----BEGIN PGP (SIGNED )?MESSAGE-----"
    rb"|(\x84.|\x85..|\xc1..?)[\x03\x06]|[\x8c\xc3].[\x04-\x06]"  # a session key
    rb"|[\x90\xc4]\x0d\x03|\xa3[\x01-\x03]|[\xa8\xca]\x03PGP",  # signed; compressed; a marker
    re.DOTALL,
)
_OPTIONS = "--no-options --batch --yes --no-tty --disable-dirmngr --trust-model always"
_WHOLE = ("IMPORT_OK", "VALIDSIG", "ENC_TO", "NO_SECKEY", "NO_PUBKEY", "ERROR")  # status lines
_NOTES = ("--max-output limit", "Bad session key")  # causes that have no status line
_KEYS = f"the paths of the key files, with {os.pathsep} between them"


def is_message(head: bytes) -> bool:
    return bool(_START.match(head))


@contextmanager
def keyring(area: str) -> Iterator["Keyring"]:
    if not shutil.which("gpg"):
        raise LockedError("it is in PGP, which needs GnuPG.", "PATH", "", "include gpg")
    with TemporaryDirectory() as home:
        # The agent would spend a second on protecting its short-lived copy of the key.
        Path(home, "gpg-agent.conf").write_text("s2k-count 65536\n")
        try:
            yield Keyring(Path(home), area).with_keys()
        finally:
            # The agent that gpg starts would keep the secret key in memory.
            if Path(home, "private-keys-v1.d").exists():
                stop = ["gpgconf", "--homedir", home, "--kill", "gpg-agent"]
                subprocess.run(stop, capture_output=True, check=False)


@dataclass(frozen=True)
class Keyring:
    home: Path
    area: str
    own: tuple[str, ...] = ()  # the fingerprints of its secret keys

    def with_keys(self) -> "Keyring":
        if not (given := secret(PGP_KEY, self.area)):
            return self
        paths = [os.path.expanduser(each) for each in given.split(os.pathsep) if each]
        # The value could be a key that was pasted in place of its path, so no error shows it.
        if not all(map(os.path.isfile, paths)):
            raise LockedError("it is in PGP, and a key file is missing.", PGP_KEY, self.area, _KEYS)
        status = self._gpg("--import", "--", *paths)[1]
        imported = re.findall(r"IMPORT_OK (\d+) (\w+)", status)
        own = (key for flags, key in imported if int(flags) & 16)
        return Keyring(self.home, self.area, tuple(dict.fromkeys(own)))

    def decrypt(
        self, stream: IO[bytes], target: Path, limit: int, signers: Collection[str]
    ) -> bool:
        """Write up to a byte over the limit. Gives whether one of the signers has signed it."""
        source = target.with_name(f"{target.name}.pgp")
        with source.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        options = ["--max-output", str(limit + 1), *["--skip-verify"] * (not signers)]
        is_sound, status = self._gpg(*options, "--output", str(target), "--decrypt", str(source))
        source.unlink()
        if "--max-output limit" in status:
            raise OverflowError
        if not is_sound or "PLAINTEXT" not in status:
            raise self._refusal(status)
        # A purge signs what it writes anew with the project's own key.
        valid = {key for line in re.findall("VALIDSIG (.*)", status) for key in line.split()}
        is_good = "GOODSIG" in status and not re.search("(EXP|REV)(KEY)?SIG", status)
        return is_good and not valid.isdisjoint((*signers, *self.own))

    def encrypt(self, source: Path, is_signed: bool) -> Path:
        """For the project's own keys or, if it has none, its passphrase."""
        if not (self.own or is_signed or secret(PGP_PASSPHRASE, self.area)):
            return source  # what was opened with no secret was not encrypted
        target = source.with_suffix(".pgp")
        options = [word for key in self.own for word in ("--recipient", key)]
        options += ["--encrypt" if self.own else "--symmetric", *["--sign"] * is_signed]
        if not self._gpg("--output", str(target), *options, str(source))[0]:
            needed = "a secret key that can encrypt" + " and sign" * is_signed
            raise LockedError("it cannot be encrypted anew.", PGP_KEY, self.area, needed)
        return target

    def _refusal(self, status: str) -> BadFileError:
        if "BADSIG" in status:
            return BadFileError("it was changed after it was signed. Get the file again.")
        if "DECRYPTION_INFO" not in status:
            recipients, lacking = (
                re.findall(rf"{e} (\w+)", status) for e in ("ENC_TO", "NO_SECKEY")
            )
            if recipients and not (self.own and "KEY_CONSIDERED" in status):
                cause = f"it is encrypted for the PGP key {' or '.join(lacking or recipients)}."
                return LockedError(cause, PGP_KEY, self.area, _KEYS)
        if re.search("pkdecrypt_failed|PASSPHRASE|Bad session key", status):
            cause = "it is in PGP, and the passphrase is missing or wrong."
            if "DECRYPTION_KEY" not in status and "DECRYPTION_OKAY" not in status:
                return LockedError(cause, PGP_PASSPHRASE, self.area, "the passphrase")
        if key := re.search(r"NO_PUBKEY (\w+)", status):
            cause = f"it is signed by the unknown PGP key {key[1]}."
            return LockedError(cause, PGP_KEY, self.area, f"{_KEYS}, the signer's among them")
        return BadFileError("its PGP is cut short or damaged. Get the file again.")

    def _gpg(self, *arguments: str) -> tuple[bool, str]:
        """Whether it succeeded, and its status lines. The passphrase goes through a pipe."""
        passphrase = ["--pinentry-mode", "loopback", "--passphrase-fd", "0"]
        command = ["gpg", "--homedir", str(self.home), *_OPTIONS.split(), "--status-fd", "1"]
        others = {name: value for name, value in os.environ.items() if "FILEMART_" not in name}
        done = subprocess.run(
            [*command, *passphrase, *arguments],
            input=os.fsencode(secret(PGP_PASSPHRASE, self.area)) + b"\n",
            capture_output=True,
            env=others | {"LC_ALL": "C"},
            check=False,
        )
        # Only the keywords and their keys, since a sender chooses the names in the rest.
        lines = re.findall(r"(?m)^\[GNUPG:\] (.*)", done.stdout.decode(errors="replace"))
        kept = (e if e.startswith(_WHOLE) else e.partition(" ")[0] for e in lines)
        notes = (each for each in _NOTES if each.encode() in done.stderr)
        return not done.returncode, "\n".join([*kept, *notes])
