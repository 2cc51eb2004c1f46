"""A few values of each shape in a column, which stand for all of its values."""

from collections import Counter
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

MAX_SHAPES = 300  # a column with more is text by nature
EXAMPLES = 12

_NINES = bytes.maketrans(b"012345678", b"9" * 9)


def forms(texts: pa.Array) -> pa.DictionaryArray:
    """With 9 for each digit. Few forms are distinct, so a pattern is quick to try on them all."""
    valid, offsets, data = texts.buffers()
    masked = [valid, offsets, pa.py_buffer(bytes(data or b"").translate(_NINES))]
    same = pa.Array.from_buffers(texts.type, len(texts), masked, offset=texts.offset)
    return pc.dictionary_encode(same)


@dataclass
class Shapes:
    """Two values have one shape if they differ only in their runs of digits."""

    by_shape: dict[str, tuple[int, list[str]]] | None = field(default_factory=dict)

    def add(self, texts: pa.Array, counts: pa.Array) -> None:
        """Distinct texts, and how many rows have each."""
        if self.by_shape is None:
            return
        # The first of them spare most columns of text a slow pass.
        for some in (texts[: 3 * MAX_SHAPES], texts):
            coded = forms(some)
            shapes = pc.replace_substring_regex(coded.dictionary, "9+", "9").take(coded.indices)
            if len({*pc.unique(shapes).to_pylist(), *self.by_shape}) > MAX_SHAPES:
                self.by_shape = None
                return
        rows = pa.table({"shape": shapes, "text": texts, "count": counts})
        groups = rows.group_by("shape", use_threads=False)
        found = groups.aggregate([("count", "sum"), ("text", "list")])
        examples = pc.list_slice(found["text_list"], 0, EXAMPLES).to_pylist()
        pairs = zip(found["shape"].to_pylist(), found["count_sum"].to_pylist(), strict=True)
        for (shape, count), new in zip(pairs, examples, strict=True):
            before, old = self.by_shape.get(shape, (0, []))
            self.by_shape[shape] = before + count, list(dict.fromkeys(old + new))[:EXAMPLES]

    def examples(self) -> Counter[str]:
        """Each with its share of the rows of its shape."""
        shapes = (self.by_shape or {}).values()
        return Counter({text: count // len(texts) for count, texts in shapes for text in texts})
