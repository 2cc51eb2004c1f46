"""Use the boards as a reader does: through their controls, and by what is drawn."""

import re

# A table's cells as a list of rows, header first. A wrapped cell has a <tspan> for each line.
_CELLS = """chart => {
  const words = (text) => [...text.childNodes]
    .filter((part) => part.nodeName !== "title").map((part) => part.textContent).join(" ").trim();
  const texts = [...chart.querySelectorAll("text:not([data-authored-kind])")];
  const rows = [texts.slice(0, texts.findIndex((text) => text.dataset.col)).map(words)];
  let last = Infinity;
  for (const cell of texts.filter((text) => text.dataset.col)) {
    if (Number(cell.dataset.col) <= last) rows.push([]);
    last = Number(cell.dataset.col);
    rows.at(-1).push(words(cell));
  }
  return rows;
}"""

# Text that runs off the page, or is too small to read.
_UNREADABLE = """board => [...board.querySelectorAll("text")].filter((text) => {
  const box = text.getBoundingClientRect(), size = parseFloat(getComputedStyle(text).fontSize);
  const { a, b } = text.getScreenCTM();
  return box.width && (box.left < 0 || box.right > innerWidth - 4 || size * Math.hypot(a, b) < 9);
}).map((text) => text.textContent)"""


def squeezed(text):
    """Without spaces, to compare with a cell that may have been wrapped anywhere."""
    return "".join(text.split())


class Reader:
    def __init__(self, page, address):
        self.page, self.address = page, address

    def open(self, board=""):
        return self.page.goto(self.address + board)

    def phone(self):
        """Call it before `open`."""
        self.page.set_viewport_size({"width": 390, "height": 800})
        narrow = {"name": "filemart_narrow", "value": "1", "url": self.address}
        self.page.context.add_cookies([narrow])  # spares the page a second load

    def control(self, label):
        return self.page.get_by_role("group", name=label, exact=True).and_(
            self.page.locator(".control")
        )

    def options(self, label):
        """Without the choice of all."""
        found = self.control(label).locator("option:not([value='']), details label")
        return found.evaluate_all("all => all.map(each => each.textContent || each.value)")

    def chosen(self, label):
        return self.control(label).locator("option:checked, summary").text_content()

    def choose(self, label, *options):
        control = self.control(label)
        if control.locator("select").count():
            with self.page.expect_navigation():
                control.locator("select").select_option(label=options[0])
        elif control.locator("summary").count():
            control.locator("summary").click()
            for each in control.locator("details label").all():
                each.locator("input").set_checked(each.text_content() in options)
            self.apply()
        else:
            self.type(label, *options)

    def type(self, label, text):
        self.control(label).locator("input").fill(text)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")

    def dates(self, label, first, last):
        self.control(label).get_by_label("First day").fill(first)
        self.control(label).get_by_label("Last day").fill(last)
        self.apply()

    def tick(self, label):
        with self.page.expect_navigation():
            self.control(label).get_by_role("checkbox").click()

    def apply(self):
        with self.page.expect_navigation():
            self.page.get_by_role("button", name="Apply").click()

    def follow(self, chart, words):
        with self.page.expect_navigation():
            self.chart(chart).locator("a", has_text=words).first.click()

    def chart(self, name):
        return self.page.locator(f'[data-chart-id="{name}"]').first

    def text(self, chart=None):
        """What a chart says, or else the board or the message in its place."""
        part = (
            self.chart(chart) if chart else self.page.locator("[data-dbt-board] > svg, main").first
        )
        lines = part.locator("text, h1, p").evaluate_all(
            "all => all.map(each => [...each.childNodes].map(part => part.textContent).join(' '))"
        )
        return " ".join(" ".join(lines).split())

    def unreadable(self):
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        return self.page.locator("[data-dbt-board] > svg").first.evaluate(_UNREADABLE)

    def kpi(self, chart):
        """Its value, its label and any line under them."""
        return [text.strip() for text in self.chart(chart).locator("text").all_text_contents()]

    def table(self, chart):
        """The rows of all its pages."""
        header, *rows = self.chart(chart).evaluate(_CELLS)
        return [dict(zip(header, row, strict=True)) for row in rows]

    def marks(self, chart):
        """What each bar or point says of itself, in the order drawn."""
        found = self.chart(chart).locator(".role-mark [aria-label], title")
        labels = found.evaluate_all("all => all.map(one => one.ariaLabel ?? one.textContent)")
        # A short bar has a twin that is easier to point at.
        return [re.sub("[\u200b-\u200d\u2060-\u2064]", "", each) for each in dict.fromkeys(labels)]

    def hover(self, mark):
        """The tooltip's text."""
        mark.hover(force=True)
        tooltip = self.page.get_by_role("tooltip").first
        tooltip.wait_for()
        return tooltip.inner_text()
