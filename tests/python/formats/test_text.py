# ruff: noqa: RUF001
import pytest

from loaders.errors import BadFileError
from loaders.formats import text
from loaders.records import InputFile, ReadResult

PLAIN = "time,name,value\n" + "2024-06-01 10:00,Smith,1.5\n" * 3000
PLACES = {
    "cp1250": ["Łódź", "Wrocław", "Białystok", "Częstochowa", "Gdańsk"],
    "cp1254": ["İstanbul", "Şanlıurfa", "Diyarbakır", "Eskişehir", "Elazığ"],
    "cp1257": ["Šiauliai", "Klaipėda", "Panevėžys", "Marijampolė", "Kėdainiai"],
    "cp1251": ["Москва", "Казань", "Самара"],
    "cp1253": ["Αθήνα", "Πάτρα", "Ηράκλειο"],
    "cp932": ["東京都", "さいたま市", "大阪府"],
}


def table(code_page):
    return "city,n\n" + "".join(f"{city},1\n" for city in PLACES[code_page])


def read(content, declared="", result=None):
    with text.open_text(
        InputFile("a.csv", content, (), result or ReadResult(), declared)
    ) as stream:
        return stream.read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("cell", ["Bonn", "Temp (°C)", "Müller", "€", "£12.50", "É", "São Paulo"])
def test_the_usual_encodings_need_no_declaring(encoding, cell):
    for saved in f"time,name,{cell}\n{PLAIN}", f"{PLAIN}2024-06-01 11:00,{cell},2\n":
        assert read(saved.encode(encoding)) == saved


def test_a_few_bytes_of_windows_1252_are_not_utf_16():
    assert read("m1,°C,160,x°C\n".encode("cp1252")) == "m1,°C,160,x°C\n"


@pytest.mark.parametrize("code_page", PLACES)
@pytest.mark.parametrize("above", ["", PLAIN], ids=["early", "late"])
def test_another_code_page_is_refused_with_the_setting_that_reads_it(code_page, above):
    saved = above + table(code_page)
    with pytest.raises(BadFileError, match=f"`encoding: {code_page}`"):
        read(saved.encode(code_page))
    assert read(saved.encode(code_page), code_page) == saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_declared_code_page_leaves_unicode_alone(encoding):
    saved = PLAIN + table("cp1250")
    assert read(saved.encode(encoding), "windows-1250") == saved


def test_utf_16_with_no_byte_order_mark_must_be_declared():
    for saved in PLAIN, table("cp1251"):
        assert read(saved.encode("utf-16-le"), "UTF-16LE") == saved
        with pytest.raises(BadFileError, match="save it as CSV UTF-8"):
            read(saved.encode("utf-16-le"))


@pytest.mark.parametrize(
    "content",
    [
        "café\n".encode() * 50_000 + "café\n".encode("cp1252"),
        "city\nAñasco\nMayagü".encode()[:-1],
        PLAIN.encode("utf-16")[:-1],
    ],
    ids=["mixed late", "cut in a character", "UTF-16 cut in a character"],
)
def test_text_that_no_encoding_reads_is_refused(content):
    with pytest.raises(BadFileError, match="save it as CSV UTF-8"):
        read(content)


@pytest.mark.parametrize("declared", ["", "cp1250"])
def test_a_loaded_file_keeps_its_encoding_whatever_is_found_or_declared_later(declared):
    first = ReadResult()
    read("name\nMüller\n".encode("cp1252"), result=first)
    content = table("cp1250").replace("Łódź", "Toruń").encode("cp1250")
    assert read(content, declared, ReadResult(first.settings)) == content.decode("cp1252")


def test_a_character_or_a_line_end_may_lie_across_two_reads():
    for shift in range(4):
        content = "x" * shift + "é\r\n" * 70_000 + "\r\r\n"
        assert read(content.encode()) == "x" * shift + "é\n" * 70_000 + "\n\n"
