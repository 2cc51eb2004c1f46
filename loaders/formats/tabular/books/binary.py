"""Read .xlsx, .xlsb, .xls and .ods with calamine, once it is known that they fit in memory."""

from collections.abc import Iterator
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from loaders.formats.tabular.books import Grid, check_size, ods, xlsb, xlsx
from loaders.records import InputFile

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def sheets(file: InputFile) -> Iterator[Grid]:
    is_ods, inspected = False, {}
    with file.open() as stream:
        if stream.read(4) == ZIP:
            with ZipFile(stream) as archive:
                check_size(sum(member.file_size for member in archive.infolist()))
                names = archive.namelist()
                is_ods = "content.xml" in names
                kind = ods if is_ods else xlsb if "xl/workbook.bin" in names else xlsx
                inspected = {each.name: each for each in kind.inspect(archive)}
        stream.seek(0)
        with CalamineWorkbook.from_filelike(stream) as book:
            for each in book.sheets_metadata:
                if (each.visible, each.typ) == (SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet):
                    sheet = book.get_sheet_by_name(each.name, load_merged_cells=not is_ods)
                    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                    grid = inspected.get(each.name, Grid(each.name, []))._replace(rows=rows)
                    yield grid if is_ods else grid._replace(merged=sheet.merged_cell_ranges)
