"""The manual's pages by task give the output that they show."""

import manual
import pytest


@pytest.mark.slow
@pytest.mark.parametrize("page", ["restated-month", "several-senders", "change-feed", "bank-file"])
def test_a_task_goes_as_its_page_shows(home_with, page):
    manual.follow(home_with("none"), f"{page}.md", statuses=(0, 3) if page == "bank-file" else 0)
