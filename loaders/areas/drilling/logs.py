"""Logs and wellLogs: a row for each curve, and one for each value."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from loaders.areas.drilling import fields
from loaders.areas.drilling.document import Document
from loaders.areas.drilling.fields import BadRecordError, Row
from loaders.areas.drilling.layouts import LogHeader, RowLayout
from loaders.areas.drilling.values import DataBlock
from loaders.errors import BadFileError
from loaders.formats.structured import xml
from loaders.records import RawBatch, Reject
from loaders.sources import source

_BATCH_CHARACTERS = 1 << 20
_ROW_OVERHEAD = 20  # so that a batch of empty rows fills too
_MAX_OPEN_BLOCKS = 200
_SHAPES_THE_DATA = ("logCurveInfo", "blockInfo", "nullValue", "dataDelimiter", "indexCurve")


def read(document: Document) -> Iterator[RawBatch]:
    data_tag = f"{{{document.namespace}}}data" if document.namespace else "data"

    def is_record(element: xml.Element) -> bool:
        """A data row, or any other child of a log or of its logData."""
        if element.tag == data_tag:
            return True
        parent = element.getparent()
        if parent is None or xml.name(element) == "logData":
            return False
        return xml.name(parent) == "logData" or document.is_object(parent)

    log, counts = None, _Counts()
    try:
        for parent, children in groupby(
            xml.elements(document.file, is_record), xml.Element.getparent
        ):
            assert parent is not None
            owner = parent.getparent() if xml.name(parent) == "logData" else parent
            if owner is None or not document.is_object(owner):
                continue
            if log is None or owner is not log.element:
                yield from log.finish() if log else ()
                log = _Log(document, owner, LogHeader(fields.attributes(owner)), counts)
            if parent is owner:
                log.read_header(children)
            else:
                yield from log.read_data(children, data_tag)
        yield from log.finish() if log else ()
    except BadRecordError as error:
        line = log.element.sourceline if log else 1
        raise BadFileError(f"line {line}: the log has {error}. Export it again.") from error


@dataclass
class _Counts:
    """Curves and data rows are numbered through the whole file."""

    curves: int = 0
    rows: int = 0


@dataclass
class _Log:
    document: Document
    element: xml.Element
    header: LogHeader
    counts: _Counts
    blocks: dict[object, DataBlock] = field(default_factory=dict)
    passes_begun: Counter[str] = field(default_factory=Counter)  # by uid
    last_rows: dict[str, str] = field(default_factory=dict)
    rejects: list[Reject] = field(default_factory=list)
    curve_rows: list[Row] = field(default_factory=list)
    characters: int = 0
    has_rows: bool = False

    def read_header(self, children: Iterable[xml.Element]) -> None:
        for child in children:
            if self.has_rows and xml.name(child) in _SHAPES_THE_DATA:
                raise BadRecordError(f"its {xml.name(child)} after its data")
            if xml.name(child).lower() in ("data", "logdata"):
                raise BadRecordError(f"a <{xml.name(child)}> where <logData> belongs")
            self.header.add(child)

    def read_data(self, children: Iterable[xml.Element], data_tag: str) -> Iterator[RawBatch]:
        """One logData. A wellLog's rows name their pass, and may be of several in any order."""
        lists = {"mnemonicList": "", "unitList": ""}
        has_passes, block = bool(self.header.blocks), None
        for child in children:
            text = child.text or ""
            if child.tag != data_tag and (name := xml.name(child)) != "data":
                if name not in lists:
                    raise BadRecordError(f"a <{name}> among its data rows")
                if block:
                    raise BadRecordError(f"its {name} after its data")
                lists[name] = text.strip()
                continue
            if len(child):
                raise BadRecordError(f"a <{xml.name(child[0])}> inside a data row")
            self.counts.rows += 1
            is_blank = not text or text.isspace()
            self.document.records += not is_blank
            self.characters += len(text) + _ROW_OVERHEAD
            if has_passes:
                block = self._pass(child.get("id", "").strip().lower(), text)
            elif not block:
                block = self._listed(lists["mnemonicList"], lists["unitList"], text)
            if block:
                block.rows.append((text, child.sourceline or 0, self.counts.rows))
            elif not is_blank:
                reason = f"data row {self.counts.rows}: its id names no pass of the log"
                self.rejects.append(Reject(child.sourceline or 0, reason, xml.raw_text(child)))
            if self.characters > _BATCH_CHARACTERS:
                yield from self._flush()
        if len(self.blocks) > _MAX_OPEN_BLOCKS and not has_passes:
            yield from self._flush()
            self.blocks.clear()

    def finish(self) -> Iterator[RawBatch]:
        if not self.has_rows and self.header.curves and not self.header.blocks:
            # A header alone still says which curves there are, and counts as one record.
            self._listed("", "", "")
            self.document.records += 1
            yield fields.batch(source("drilling", "log_curves"), [], records=1)
        for uid, begun in self.passes_begun.items():
            if begun < len(self.header.blocks[uid]):
                raise self._passes_mixed(uid)
        yield from self._flush()

    def _pass(self, uid: str, row: str) -> DataBlock | None:
        """Passes that share a uid come one after another, each from where the index turns back."""
        uid = self.header.block_uid(uid)
        if not (passes := self.header.blocks.get(uid)):
            return None
        begun = self.passes_begun[uid]
        block = self.blocks.get((uid, begun))
        if not block or (len(passes) > 1 and block.turns_back(self.last_rows[uid], row)):
            if begun == len(passes):
                raise self._passes_mixed(uid)
            block = self._open(self.header.by_block(passes[begun]), row)
            self.blocks[uid, begun + 1] = block
            self.passes_begun[uid] += 1
        self.last_rows[uid] = row
        return block

    def _passes_mixed(self, uid: str) -> BadRecordError:
        return BadRecordError(
            f"{len(self.header.blocks[uid])} passes with the uid {uid!r}, and its rows do not show "
            "where each begins. Each blockInfo needs a uid of its own"
        )

    def _listed(self, mnemonics: str, units: str, first_row: str) -> DataBlock:
        if (mnemonics, units) not in self.blocks:
            header = self.header
            layout = (
                header.by_mnemonics(mnemonics, units) if mnemonics else header.by_column_index()
            )
            self.blocks[mnemonics, units] = self._open(layout, first_row)
        return self.blocks[mnemonics, units]

    def _open(self, layout: RowLayout, first_row: str) -> DataBlock:
        block = DataBlock(layout, self.counts.curves + 1, first_row)
        self.has_rows = True
        self.counts.curves += len(layout.columns)
        shared = layout.header | {
            f"index/{path}": text for path, text in layout.index.fields.items()
        }
        # Whatever unit a file gives its index of times, they are read as UTC.
        by_time = {"index_type": "date time", "index_unit": None} if block.is_by_time else {}
        for number, curve in block.curves.items():
            own = {f"logcurveinfo/{path}": text for path, text in curve.fields.items()}
            self.curve_rows.append(
                fields.row(source("drilling", "log_curves"), shared | own)
                | by_time
                | {
                    "line_number": self.element.sourceline,
                    "curve_number": number,
                    "log_type": self.document.kind,
                    "occurrence": curve.occurrence,
                    "is_described": int(curve.is_described),
                }
            )
        return block

    def _flush(self) -> Iterator[RawBatch]:
        if self.curve_rows or self.rejects:
            yield fields.batch(source("drilling", "log_curves"), self.curve_rows, self.rejects, 0)
        self.curve_rows, self.rejects, self.characters = [], [], 0
        for block in self.blocks.values():
            yield from block.flush()
