"""Which models are as filemart wrote them, and which edits reach the others.

A shipped by_group model finds its changed groups in the lake, by a rule that was written for the
shipped SQL between the lake and itself. Any edit of that SQL may break the rule.
"""

import re
from collections import defaultdict
from functools import cache
from typing import Any

from filemart.build import checksums

# The whole text of the step that applies a drafted source's mode.
_NAME = r"""['"]\w+['"]"""
_LONE_CALL = re.compile(rf"\{{\{{-?\s*\w+\((\s*({_NAME}|ref\({_NAME}\)),?)+\s*\)\s*-?\}}\}}")
_CALL = re.compile(r"""(\w+)\s*\(|dispatch\(\s*['"](\w+)""")
_ENGINE_PREFIX = re.compile(r"^(default|duckdb|postgres|spark|sqlserver)__")
_QUERYING = {"run_query", "statement", "get_columns_in_relation"}
_BY_GROUP = "materialization_by_group_default"
_GENERATED = "unioned_models"  # the models that it lists are told as parents


class Edits:
    """Macros are followed by name. dbt's own record of them lacks an override that was added
    since it last parsed the caller, and every call under `if execute`.
    """

    def __init__(self, manifest: Any, package: str) -> None:
        self._packages = (package, manifest.metadata.project_name)
        self._macros: dict[str, list[Any]] = defaultdict(list)
        for macro in manifest.macros.values():
            is_shadowed = macro.package_name != package and (
                f"macro.{package}.{macro.name}" in manifest.macros
            )
            is_dbts = macro.package_name in ("dbt", f"dbt_{manifest.metadata.adapter_type}")
            if not (is_shadowed or is_dbts or macro.name == _GENERATED):
                self._macros[_ENGINE_PREFIX.sub("", macro.name)].append(macro)

    def of(self, node: Any) -> set[str]:
        """The files in which a model, or a macro that it uses, differs from filemart's own."""
        if node.resource_type == "seed":  # its edit rebuilds what reads it, once
            return set()
        if not _is_as_written(node):
            return {node.original_file_path}
        used = _calls(node.raw_code)
        if node.config.materialized == "by_group":
            used |= {_BY_GROUP}
        return {
            macro.original_file_path
            for name in self._reached(used)
            for macro in self._macros.get(name, ())
            if macro.package_name in self._packages and not _is_shipped_macro(macro.macro_sql)
        }

    def mention(self, node: Any, word: str) -> bool:
        """Whether any SQL that an analyst wrote for a node, or for its macros, has this word."""
        code = getattr(node, "raw_code", "")
        macros = (
            each for name in self._reached(_calls(code)) for each in self._macros.get(name, ())
        )
        return (word in code and not _is_as_written(node)) or any(
            word in each.macro_sql and not _is_shipped_macro(each.macro_sql) for each in macros
        )

    def queries_while_compiling(self, node: Any) -> bool:
        """Whether a model's SQL may change with the rows, as a pivot's does."""
        return not _QUERYING.isdisjoint(self._reached(_calls(node.raw_code)))

    def _reached(self, names: frozenset[str]) -> set[str]:
        found, waiting = set(), set(names)
        while waiting:
            found |= waiting
            macros = [macro for name in waiting for macro in self._macros.get(name, ())]
            waiting = {name for macro in macros for name in _calls(macro.macro_sql)} - found
        return found


def is_analysts(node: Any) -> bool:
    """Whether filemart wrote no model of this name, as opposed to one that was edited since."""
    return not (checksums.has_model(node.name) or "declared_by" in node.config.meta)


def has_hook(node: Any) -> bool:
    """A hook can change any row after the model has made it."""
    return bool(node.config.pre_hook or node.config.post_hook)


def _is_as_written(node: Any) -> bool:
    if node.resource_type != "model" or has_hook(node):
        return False
    if "declared_by" in node.config.meta:
        return bool(_LONE_CALL.fullmatch(" ".join(checksums.tokens(node.raw_code))))
    return _is_shipped_model(node.name, node.raw_code)


@cache
def _calls(code: str) -> frozenset[str]:
    tags = " ".join(re.findall(r"\{\{.*?\}\}|\{%.*?%\}", code, re.S))
    return frozenset(_ENGINE_PREFIX.sub("", "".join(each)) for each in _CALL.findall(tags))


# A watching process asks again at every build.
_is_shipped_macro = cache(checksums.is_shipped_macro)
_is_shipped_model = cache(checksums.is_shipped_model)
