"""Send a message to the channels that FILEMART_NOTIFY names. Whatever it says stays text."""

import copy
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from filemart.notify.notices import Kind
from loaders.errors import FilemartError, UsageError
from loaders.hashing import short_hash

_PASSWORD = re.compile(r"(?<=://)([^:/?@]*):[^/?]*(?=@)|[?&]pass(?:word)?=[^&]*")
_KINDS = re.compile(r"(?<=[?&])kinds=([^&]*)&?", re.I)  # filemart's own part of a URL
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# Apprise's names for services. It escapes text for every service but those of the second kind.
_WITHOUT_MENTIONS = {"E-Mail", "JSON", "XML", "Form"}
_READ_TEXT_AS_MARKDOWN = {"Discord", "Guilded", "Mattermost", "Zulip"}


@dataclass(frozen=True)
class Channel:
    name: str  # for people; a URL holds secrets, so it is never shown
    key: str  # for remembering deliveries: a digest that a change of password leaves alone
    service: Any = field(repr=False)
    kinds: frozenset[Kind] = frozenset(Kind)

    def send(self, title: str, lines: Sequence[str]) -> None:
        """Send one message, with as many of the lines as the service has room for."""
        from apprise import Apprise, NotifyFormat

        # Markdown joins lines that have no blank one between them.
        is_markdown = self.service.resolve_format(NotifyFormat.TEXT) == NotifyFormat.MARKDOWN
        body = ("\n\n" if is_markdown else "\n").join(map(self._literal, self._fitting(lines)))
        sender = Apprise(self.service)
        if not sender.notify(body, self._literal(title), body_format=NotifyFormat.TEXT):
            # Apprise's own account can quote the URL.
            raise FilemartError(
                f"{self.name} did not take the message. `apprise -vv -b test URL` shows why."
            )

    def _fitting(self, lines: Sequence[str]) -> Iterator[str]:
        room = self.service.body_maxlen * 0.75  # escaping takes the rest
        for index, line in enumerate(lines):
            room -= len(line) + 2
            if index and room < 0:
                yield f"... and {len(lines) - index:,} more."
                return
            yield line

    def _literal(self, text: str) -> str:
        from apprise.conversion import text_to_markdown

        text = _UNPRINTABLE.sub("?", text)
        if self.service.service_name not in _WITHOUT_MENTIONS:
            text = text.replace("@", "@\N{ZERO WIDTH SPACE}")  # or @everyone would call everyone
        if self.service.service_name in _READ_TEXT_AS_MARKDOWN:
            text = text_to_markdown(text)
        return text


def has_channels() -> bool:
    return bool(_setting())


def open_channels() -> list[Channel]:
    """Every channel of FILEMART_NOTIFY; none if it is unset. Nothing is contacted yet."""
    if not (setting := _setting()):
        return []
    from apprise import Apprise, AppriseAsset
    from apprise.utils.parse import parse_urls

    # Without the images, which readers would fetch from a host that nobody configured.
    asset = AppriseAsset(
        app_id="filemart", image_url_mask="", image_url_logo="", interpret_emojis=False
    )
    channels: dict[str, Channel] = {}
    for number, given in enumerate(parse_urls(setting), 1):
        url, kinds = _with_kinds_apart(given, number)
        if (service := Apprise.instantiate(url, asset)) is None:
            raise UsageError(
                f"URL {number} of FILEMART_NOTIFY is not one that Apprise knows. "
                "Write it like mailtos://user:password@example.com?to=ops@example.com."
            )
        name = f"URL {number} of FILEMART_NOTIFY ({service.service_name})"
        for destination, each in _destinations(url, service):
            key = short_hash(destination, 32)
            earlier = channels[key].kinds if key in channels else frozenset()
            channels[key] = Channel(name, key, each, kinds | earlier)
    return list(channels.values())


def _setting() -> str:
    return os.environ.get("FILEMART_NOTIFY", "").strip()


def _with_kinds_apart(url: str, number: int) -> tuple[str, frozenset[Kind]]:
    """Without its kinds a URL names the same channel, so a change of them repeats nothing."""
    if not (given := _KINDS.findall(url)):
        return url, frozenset(Kind)
    try:
        kinds = frozenset(map(Kind, re.split(r",\s*", unquote(",".join(given)).lower())))
    except ValueError:
        raise UsageError(
            f"URL {number} of FILEMART_NOTIFY names an unknown kind of news. "
            f"The choices are {', '.join(Kind)}, as in kinds=quarantined,late."
        ) from None
    return _KINDS.sub("", url).rstrip("?&"), kinds


def _destinations(url: str, service: Any) -> Iterator[tuple[str, Any]]:
    """Each mail recipient is a channel, so that one who is refused repeats nothing to the rest."""
    if service.service_name == "E-Mail" and service.targets:
        for display_name, address in service.targets:
            single = copy.copy(service)
            single.targets = [(display_name, address)]
            yield f"{service.smtp_host} {service.port} {address}", single
    else:
        yield _PASSWORD.sub(r"\1", url), service
