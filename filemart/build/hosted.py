"""Which nodes filemart builds in a dbt project that hosts it."""

from collections.abc import Mapping
from typing import Any

from loaders.project import PACKAGE

_TESTS = ("test", "unit_test")


def is_published(node: Any) -> bool:
    """A host may use this key for something else, such as a date."""
    return node.resource_type not in _TESTS and node.config.meta.get("published") is True


def built_by_filemart(nodes: Mapping[str, Any]) -> set[str]:
    """The package, the host's published models with their parents, and the tests of those.

    A test of a published model also brings whatever else it reads. Any other test runs only if
    all that it reads is built anyway.
    """
    published = {
        id for id, node in nodes.items() if node.package_name != PACKAGE and is_published(node)
    }
    tests = {id: node for id, node in nodes.items() if node.resource_type in _TESTS}
    waiting = {id for id, node in nodes.items() if node.package_name == PACKAGE} | published
    waiting |= {id for id, test in tests.items() if published & _tested_by(test)}
    found = set[str]()
    while waiting:
        found |= waiting
        waiting = {p for id in waiting & nodes.keys() for p in nodes[id].depends_on_nodes} - found
    for id, test in tests.items():
        read = set(test.depends_on_nodes)
        if read & found and read & nodes.keys() <= found:
            found.add(id)
    return found


def _tested_by(test: Any) -> set[str]:
    """A test of a relationship reads two models, and is about the one that it is declared on."""
    attached = getattr(test, "attached_node", None)
    return {attached} if attached else set(test.depends_on_nodes)
