from datetime import datetime

import pytest
from harness import WITH_CLOCK, Home
from sources.conftest import project  # noqa: F401


class Watched(Home):
    """Its commands run at the time `now`, and what they print ends with what a webhook got."""

    def __init__(self, path, webhook):
        super().__init__(path)
        self.webhook, self.now = webhook, datetime.now().astimezone().isoformat()
        self.env["FILEMART_NOTIFY"] = f"json://{webhook.address}"

    def call(self, command, status=0, stdin=None):
        before = len(self.webhook.posts)
        output = super().call(command, status, stdin)
        return "\n".join([output, *(post["message"] for post in self.webhook.posts[before:])])

    def _finish(self, arguments):
        assert arguments[:2] == ["-m", "filemart"]
        return super()._finish(["-c", WITH_CLOCK, self.now, *arguments[2:]])

    def write(self, files):
        """Landing files are dropped, so that they load in order and nobody waits for them."""
        for name, text in files.items():
            if name.startswith("landing/"):
                self.drop(name.removeprefix("landing/"), text)
            else:
                super().write({name: text})


@pytest.fixture
def home(home_with, webhook):
    """A project with no shipped areas."""
    return Watched(home_with("none").path, webhook)
