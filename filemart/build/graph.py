"""What dbt's manifest says about the nodes that filemart builds."""

import json
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

from filemart.build import hosted
from filemart.build.edits import Edits
from filemart.build.engines import Mart
from filemart.workspace import Workspace
from loaders.errors import FilemartError
from loaders.hashing import short_hash
from loaders.project import PACKAGE

AUDIT = "audit"
LAKE = "lake"


class Graph:
    def __init__(self, workspace: Workspace, manifest: Any) -> None:
        self.workspace, self.manifest = workspace, manifest
        self._ancestors: dict[str, set[str]] = {}
        self._is_hosted = workspace.is_hosted
        self._package = PACKAGE if self._is_hosted else manifest.metadata.project_name
        self._edits_reaching: dict[str, set[str]] = {}

    @cached_property
    def nodes(self) -> dict[str, Any]:
        """Models, seeds, snapshots and tests. Of a host's, those that its published models need."""
        every = {
            id: node
            for id, node in (self.manifest.nodes | self.manifest.unit_tests).items()
            if node.resource_type in ("model", "seed", "snapshot", "test", "unit_test")
        }
        if not self._is_hosted:
            return every
        chosen = hosted.built_by_filemart(every)
        return {id: node for id, node in every.items() if id in chosen}

    def is_own(self, id: str) -> bool:
        """Whether a node is in filemart's project, and not in the one that hosts it."""
        return not self._is_hosted or self.nodes[id].package_name == self._package

    def is_erased_by_purge(self, id: str) -> bool:
        """A host's table that reads nothing of the lake may hold rows that cannot be rebuilt."""
        return self.is_own(id) or not self.ancestors(id).isdisjoint(self.lake_sources)

    @property
    def own_schemas(self) -> set[str]:
        return {self.nodes[id].schema for id in filter(self.is_own, self.relations)}

    @cached_property
    def lake_sources(self) -> dict[str, Any]:
        return {
            id: source
            for id, source in self.manifest.sources.items()
            if source.schema == "raw" and source.package_name == self._package
        }

    @cached_property
    def marts(self) -> dict[str, Mart]:
        keys = {
            test.attached_node: tuple(test.test_metadata.kwargs["columns"])
            for test in self.nodes.values()
            if getattr(test, "test_metadata", None)
            and test.test_metadata.name == "unique_and_not_null"
            and not test.config.where  # which makes it a key of only some rows
        }
        marts, by_name = {}, dict[str, Any]()
        for id, node in self.nodes.items():
            is_marked = (
                node.config.meta.get("published") if self.is_own(id) else hosted.is_published(node)
            )
            if is_marked and not self.is_test(id) and node.relation_name:
                if (other := by_name.setdefault(node.alias.lower(), node)) is not node:
                    raise FilemartError(
                        f"{other.original_file_path} and {node.original_file_path} would both be "
                        f"published as {node.alias}. Give one of them another alias."
                    )
                marts[id] = Mart(node.alias, node.relation_name, _contract(node), keys.get(id, ()))
        return marts

    @property
    def mart_names(self) -> list[str]:
        return sorted(mart.name for mart in self.marts.values())

    @property
    def relations_in_use(self) -> set[str]:
        """Of every node and source, a host project's too."""
        nodes = (self.manifest.nodes | self.manifest.sources).values()
        return {node.relation_name for node in nodes if node.relation_name}

    @cached_property
    def relations(self) -> dict[str, str]:
        """The nodes that keep a record of their builds, and their tables or views."""
        return {
            id: node.relation_name
            for id, node in self.nodes.items()
            if node.resource_type in ("model", "seed") and node.relation_name
        }

    @cached_property
    def by_group(self) -> set[str]:
        return {id for id in self.relations if self.nodes[id].config.materialized == "by_group"}

    @cached_property
    def edits(self) -> Edits:
        return Edits(self.manifest, self._package)

    def edits_reaching(self, id: str) -> set[str]:
        """The files, among all that a node is built from, that are not as filemart wrote them."""
        if id not in self._edits_reaching:
            node = self.manifest.nodes.get(id) or self.manifest.sources[id]
            own = set() if id in self.lake_sources else self.edits.of(node)
            self._edits_reaching[id] = own.union(*map(self.edits_reaching, self.parents(id)))
        return self._edits_reaching[id]

    def parents(self, id: str) -> list[str]:
        return list(self.nodes[id].depends_on_nodes) if id in self.nodes else []

    def ancestors(self, id: str) -> set[str]:
        if id not in self._ancestors:
            parents = self.parents(id)
            self._ancestors[id] = set(parents).union(*map(self.ancestors, parents))
        return self._ancestors[id]

    def lineage(self, ids: Collection[str]) -> set[str]:
        """The nodes that must be built for these, with themselves."""
        return set(ids).union(*map(self.ancestors, ids)) & self.nodes.keys()

    def areas_read_by(self, id: str) -> set[str]:
        read = self.lake_sources.keys() & {id, *self.ancestors(id)}
        return {self.lake_sources[each].source_name for each in read} - {LAKE}

    def area_of(self, id: str) -> str:
        """A node's area is its folder, as in models/marts/<area>/. With none, it stands alone."""
        if source := self.lake_sources.get(id):
            return str(source.source_name)
        if not (node := self.nodes.get(id)):
            return id
        is_singular_test = node.resource_type == "test" and not hasattr(node, "test_metadata")
        area = str(node.fqn[2] if len(node.fqn) > 3 and not is_singular_test else node.fqn[-1])
        is_namesake = area in (AUDIT, LAKE) and not self.is_own(id)
        return f"{node.package_name}.{area}" if is_namesake else area

    def needed_for(self, ids: Collection[str]) -> set[str]:
        """These nodes, all that they are built from, and every test that could hold them back."""
        needed = {*ids, *(id for id in self.nodes if self.area_of(id) == LAKE)}
        while True:
            needed = self.lineage(needed)
            tests = {id for id in self.nodes.keys() - needed if self.is_test(id)}
            if not (more := {id for id in tests if needed.intersection(self.parents(id))}):
                return needed
            needed |= more

    def is_test(self, id: str) -> bool:
        return self.nodes[id].resource_type in ("test", "unit_test")

    def is_view(self, id: str) -> bool:
        return bool(getattr(self.nodes[id].config, "materialized", None) == "view")

    def named(self, model: str) -> str:
        return f"model.{self._package}.{model}"

    def selecting(self, ids: Iterable[str]) -> list[str]:
        """dbt's options for exactly these nodes."""
        chosen = {id: self.nodes[id] for id in sorted(ids)}
        options = ["--indirect-selection", "empty"]
        # dbt tries each name on every node, so a whole project is not selected by its names.
        left_out = self.nodes.keys() - chosen.keys()
        if not self._is_hosted and left_out in (set(), self.manifest.unit_tests.keys()):
            excluded = ["--exclude", "resource_type:unit_test"] if left_out else []
            return [*options, "--select", "fqn:*", *excluded]
        # A name also selects all that is in a top folder of that name.
        names = {(node.package_name, node.name) for node in chosen.values()}
        others = [
            node
            for id, node in self.manifest.nodes.items()
            if id not in chosen and tuple(node.fqn[:2]) in names and node.name != node.fqn[1]
        ]
        for option, nodes in (("--select", chosen.values()), ("--exclude", others)):
            options += [option, " ".join(map(self._selector, nodes))] if nodes else []
        return options

    def _selector(self, node: Any) -> str:
        is_version = node.resource_type == "model" and node.version is not None
        name = f"{node.name}.v{node.version}" if is_version else node.name
        return f"package:{node.package_name},{name}" if self._is_hosted else name

    def code(self, compiled: Iterable[Any]) -> dict[str, str]:
        """A digest of each node and source. Compiled SQL shows what its macros and vars do."""
        sql = {node.unique_id: getattr(node, "compiled_code", None) or None for node in compiled}
        return {
            id: _digest([sql.get(id), *_settings(node)])
            for id, node in (self.nodes | self.lake_sources).items()
        }

    def logic(self, code: Mapping[str, str]) -> dict[str, str]:
        """A digest of each node's code together with that of all that it is built from."""
        return {
            id: _digest([code.get(each) for each in (id, *sorted(self.ancestors(id)))])
            for id in self.relations
        }


def _digest(facts: list[object]) -> str:
    return short_hash(json.dumps(facts, sort_keys=True, default=str))


def _contract(node: Any) -> dict[str, str]:
    is_enforced = node.resource_type == "model" and node.config.contract.enforced
    return {each.name: each.data_type for each in node.columns.values()} if is_enforced else {}


def _settings(node: Any) -> list[object]:
    if node.resource_type == "unit_test":
        return [node.checksum]
    columns = [(each.name, each.data_type) for each in node.columns.values()]
    if node.resource_type == "source":
        return [node.identifier, columns]
    seed = node.checksum.checksum if node.resource_type == "seed" else None
    return [node.relation_name, columns, node.config.to_dict(), seed]
