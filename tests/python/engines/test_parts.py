"""Stored rows, for engines that need each column in its declared type."""

import pyarrow as pa
import pytest

from filemart.build.engines.parts import as_declared
from loaders.errors import FilemartError
from loaders.records import RawTable
from loaders.settings import Column

STORED = pa.table({"read_id": ["a", "b"], "line_number": [2, 2], "size": ["large", "7"]})


def declared(is_read_again):
    columns = (Column("size", "bigint"), Column("added", "date"))
    return RawTable("shirts", columns, is_read_again=is_read_again)


def test_a_value_of_a_file_that_was_read_again_need_not_fit():
    rows = as_declared(STORED, declared(is_read_again=True))
    assert rows.select(["size", "added"]).to_pydict() == {"size": [None, 7], "added": [None, None]}


def test_any_other_must():
    with pytest.raises(FilemartError, match=r"raw\.shirts .* 'large'"):
        as_declared(STORED, declared(is_read_again=False))
