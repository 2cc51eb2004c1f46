import pytest
from saved_tables import read, workbook

from loaders.errors import BadFileError, UsageError

DAY = "2021-02-01"


def table(delimiter, *delays):
    return f"FL_DATE{delimiter}DELAY\n" + "".join(f"{DAY}{delimiter}{each}\n" for each in delays)


def sheet(*delays):
    return workbook(trips=[["FL_DATE", "DELAY"], *([DAY, each] for each in delays)])


def delays(content):
    loaded, rejects = read(content)
    assert not rejects
    return [delay for _, delay in loaded.values()]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (table(",", "1.234", "567"), [1.234, 567]),
        (table(",", '"1,234"', "0.5"), [1234, 0.5]),
        (table(";", "1.234", "0,5"), [1234, 0.5]),
        (table(";", "1.234", "1.234.567"), [1234, 1234567]),
        (table("\t", "1,234", "1,5E2"), [1.234, 150]),
        (table("|", "1 234"), [1234]),
        (sheet(1.234, 567), [1.234, 567]),
    ],
    ids=range(7),
)
def test_numbers_that_show_the_mark_outrank_the_setting(content, expected, monkeypatch):
    monkeypatch.setenv("FILEMART_DECIMAL_MARK", ",")
    assert delays(content) == expected


@pytest.mark.parametrize(
    ("content", "with_point", "with_comma"),
    [
        (table(";", "1.234"), 1.234, 1234),
        (table(";", "1,234"), 1234, 1.234),
        (table("\t", "567", "1,234"), 1234, 1.234),
        (table("|", *["5"] * 300, "1.234"), 1.234, 1234),
        (table(",", '"1,234"'), 1234, 1.234),
        (sheet("1,234"), 1234, 1.234),
    ],
    ids=range(6),
)
def test_decimals_or_thousands_are_never_guessed(content, with_point, with_comma, monkeypatch):
    monkeypatch.delenv("FILEMART_DECIMAL_MARK", raising=False)
    with pytest.raises(BadFileError, match="set `FILEMART_DECIMAL_MARK="):
        read(content)
    for mark, expected in (".", with_point), (",", with_comma):
        monkeypatch.setenv("FILEMART_DECIMAL_MARK", mark)
        assert delays(content)[-1] == expected
    monkeypatch.setenv("FILEMART_DECIMAL_MARK", "dot")
    with pytest.raises(UsageError, match="is 'dot'"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        table(",", "1.234", '"1,5"'),
        sheet(1.234, "1,5", "2,5"),
        f"FL_DATE;LEAVES;DELAY\n{DAY};705.0;1,5\n{DAY};706.0;1,234\n",
    ],
    ids=["a slip", "text among a workbook's numbers", "a mark for each column"],
)
def test_a_file_with_both_marks_is_refused_if_a_number_could_have_either(content):
    with pytest.raises(BadFileError, match="both decimal marks"):
        read(content)
