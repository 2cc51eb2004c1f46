"""Edit a YAML file as text, so that its comments and layout stay as they are."""

from collections.abc import Iterator

import yaml


def with_item(text: str, key: str, item: str) -> str:
    """The text with `item`, in flow style, first in its top list `key`, which need not exist."""
    top = yaml.compose(text)
    entries = top.value if isinstance(top, yaml.MappingNode) else []
    found = next((value for name, value in entries if name.value == key), None)
    if isinstance(found, yaml.SequenceNode) and found.value:
        return _before(text, found.value[0], item, found.flow_style)
    if found:  # empty, as `[]` or as nothing
        start, end = found.start_mark.index, found.end_mark.index
        return f"{text[:start].rstrip(' ')} [{item}]{text[end:]}"
    added = f"\n\n{key}:\n  - {item}\n".replace("\n", line_end(text))
    return text.rstrip() + added if text.strip() else added.lstrip()


def without_item(text: str, key: str, item: dict[str, str]) -> str:
    """The text with this item taken from every list under `key`. A list of only that goes whole."""
    for holder in _mappings(yaml.compose(text)):
        for place, (name, found) in enumerate(holder.value):
            is_list = name.value == key and isinstance(found, yaml.SequenceNode)
            for index, each in enumerate(found.value if is_list else []):
                if isinstance(each, yaml.MappingNode) and item == {
                    k.value: v.value for k, v in each.value
                }:
                    if len(found.value) > 1:
                        text = _cut(text, each, each, found.flow_style, is_first=index == 0)
                    else:
                        text = _cut(text, name, found, holder.flow_style, is_first=place == 0)
                    return without_item(text, key, item)
    return text


def _mappings(node: yaml.Node | None) -> Iterator[yaml.MappingNode]:
    if isinstance(node, yaml.MappingNode):
        yield node
        for _, value in node.value:
            yield from _mappings(value)


def _cut(text: str, first: yaml.Node, last: yaml.Node, is_flow: bool | None, is_first: bool) -> str:
    # A collection in block style ends only where the next entry begins.
    while isinstance(last, yaml.CollectionNode) and not last.flow_style:
        last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
    before, after = text[: first.start_mark.index], text[last.end_mark.index :]
    if not is_flow:
        return before[: before.rfind("\n") + 1] + after.partition("\n")[2]
    if is_first:
        return before + after.lstrip().removeprefix(",").lstrip()
    return before.rstrip().removesuffix(",") + after


def _before(text: str, sibling: yaml.Node, new: str, is_flow: bool | None) -> str:
    at = sibling.start_mark.index
    margin = text[at - sibling.start_mark.column : at]
    return text[:at] + new + (", " if is_flow else line_end(text) + margin) + text[at:]


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
