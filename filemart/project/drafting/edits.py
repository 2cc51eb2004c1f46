"""Carry the difference between two drafts over to a file that its owner has edited since."""

import textwrap
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

import yaml
from yaml import CollectionNode, MappingNode, Node, SequenceNode

_Edit = tuple[int, int, str]  # a span of the text, and what takes its place


class NoPlaceError(Exception):
    """The file has changed too much to say where a difference belongs."""


def in_sql(text: str, before: str, after: str) -> str:
    """New columns go above the line that follows them, wherever a select list has that line."""
    old, new, lines = before.splitlines(), after.splitlines(), text.split("\n")
    for kind, start, end, new_start, new_end in SequenceMatcher(
        None, old, new, False
    ).get_opcodes():
        if kind == "equal":
            continue
        span = [each.strip() for each in old[start : max(end, start + 1)]]
        places = [
            at
            for at in range(len(lines))
            if list(map(str.strip, lines[at : at + len(span)])) == span
        ]
        if not places or not span:
            raise NoPlaceError
        have = {each.strip() for each in lines} if kind == "insert" else set()
        added = [each.strip() for each in new[new_start:new_end] if each.strip() not in have]
        for at in reversed(places):
            indent = lines[at].removesuffix(lines[at].lstrip())
            lines[at : at + end - start] = [indent + each for each in added]
    return "\n".join(lines)


def in_yaml(text: str, before: str, after: str) -> str:
    """Only what differs is touched, so comments and layout stay."""
    own, new = yaml.compose(text), yaml.compose(after)
    if own is None or new is None:
        raise NoPlaceError
    edits = _Yaml(text, after).edits(own, yaml.safe_load(before), new)
    for start, end, inserted in sorted(edits, key=lambda edit: edit[0])[::-1]:
        text = text[:start] + inserted + text[end:]
    return text


class _Yaml:
    def __init__(self, text: str, after: str) -> None:
        self.text, self.after = text, after

    def edits(self, own: Node, old: Any, new: Node) -> Iterator[_Edit]:
        if (value := _value(new)) == old:
            return
        if isinstance(own, MappingNode) and isinstance(value, dict) and isinstance(old or {}, dict):
            yield from self._in_mapping(own, old or {}, new)
        elif (
            isinstance(own, SequenceNode) and isinstance(value, list) and isinstance(value[0], dict)
        ):
            yield from self._in_list(own, old or [], new)
        else:
            yield own.start_mark.index, _end(own), _flow(value)

    def _in_mapping(self, own: MappingNode, old: dict[str, Any], new: Node) -> Iterator[_Edit]:
        members = {key.value: member for key, member in own.value}
        if old.keys() - {key.value for key, _ in new.value}:
            raise NoPlaceError
        # New keys come last, after any lines that the last of the old ones gains.
        for key, member in sorted(new.value, key=lambda pair: pair[0].value not in members):
            if key.value in members:
                yield from self.edits(members[key.value], old.get(key.value), member)
            elif _value(member) != old.get(key.value):
                pair = f"{key.value}: {_flow(_value(member))}"
                yield self._after(own, own.value and own.value[-1][1], pair, pair)

    def _in_list(self, own: SequenceNode, old: list[Any], new: Node) -> Iterator[_Edit]:
        items, was = {_name(_value(each)): each for each in own.value}, {_name(e): e for e in old}
        if (was.keys() & items.keys()) - set(map(_name, _value(new))):
            raise NoPlaceError
        last = own.value and own.value[-1]
        for item in new.value:
            value = _value(item)
            if (name := _name(value)) in items:
                last = items[name]
                yield from self.edits(last, was.get(name, value), item)
            elif name not in was:
                margin = " " * item.start_mark.column
                drafted = textwrap.dedent(margin + self.after[item.start_mark.index : _end(item)])
                yield self._after(own, last, "- " + drafted.replace("\n", "\n  "), _flow(value))

    def _after(self, parent: CollectionNode, last: Any, block: str, flow: str) -> _Edit:
        if not last:
            return parent.start_mark.index + 1, parent.start_mark.index + 1, flow
        if parent.flow_style:
            return _end(last), _end(last), f", {flow}"
        line_end = f"{self.text}\n".index("\n", _end(last) - 1)
        first = parent.value[0][0] if isinstance(parent, MappingNode) else parent.value[0]
        margin = first.start_mark.column
        if isinstance(parent, SequenceNode):
            margin = self.text.rindex("-", 0, first.start_mark.index)
            margin -= self.text.rfind("\n", 0, margin) + 1
        return line_end, line_end, "\n" + textwrap.indent(block, " " * margin)


def _name(item: Any) -> Any:
    """A test has no name but its one key."""
    return item.get("name", next(iter(item), None)) if isinstance(item, dict) else str(item)


def _value(node: Node) -> Any:
    return yaml.SafeLoader("").construct_document(node)


def _end(node: Node) -> int:
    """A block's own end lies past any comments that follow it."""
    if isinstance(node, CollectionNode) and not node.flow_style:
        return _end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
    return int(node.end_mark.index)


def _flow(value: Any) -> str:
    dumped = yaml.safe_dump(
        [value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=10_000
    )
    return dumped.strip()[1:-1]
