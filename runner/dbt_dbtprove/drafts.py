"""Compiles nodes before their turn, and leaves all that later templates see as it was."""

from __future__ import annotations

import copy
from collections import ChainMap
from typing import Any


class Drafts:
    def __init__(self, manifest: Any) -> None:
        self.manifest = manifest
        self.node: Any = None  # one is compiled at a time
        self.variables: dict[str, Any] = {}
        # dbt compiles an ephemeral model in place, for its first reader. Until then, drafts inline a copy.
        self.inlined: dict[str, Any] = {}
        self.shadow: Any = None

    def compile(self, unique_id: str, compiler: Any) -> Any:
        """Return a compiled copy."""
        if self.shadow is None:
            self.shadow = object.__new__(type(self.manifest))
            vars(self.shadow).update(vars(self.manifest), nodes=ChainMap(self.inlined, self.manifest.nodes))
        self.node, self.variables = blank(self.manifest.nodes[unique_id]), {}
        self.copy_ephemerals(self.node, set())
        return compiler.compile_node(self.node, self.shadow, {}, write=False)

    def copy_ephemerals(self, reader: Any, met: set[str]) -> None:
        for unique_id in set(reader.depends_on_nodes) - met:
            met.add(unique_id)
            parent = self.manifest.nodes.get(unique_id)
            if parent is None or not parent.is_ephemeral_model:
                continue
            if parent.extra_ctes_injected:
                self.inlined.pop(unique_id, None)
                continue
            if unique_id not in self.inlined:
                self.inlined[unique_id] = blank(parent)
            self.copy_ephemerals(parent, met)

    def variable(self, reader: Any, name: str, value: Any) -> Any:
        """A template can change a list or a mapping that var() gives it, so a draft gets a copy."""
        inlined = self.inlined.get(getattr(reader, "unique_id", ""))
        if reader is None or not (reader is self.node or reader is inlined):
            return value
        if name not in self.variables:
            self.variables[name] = copy.deepcopy(value)
        return self.variables[name]


def blank(node: Any) -> Any:
    """dbt loses the inlined models of a node that it compiles twice."""
    node = copy.deepcopy(node)
    node.extra_ctes, node.extra_ctes_injected = [], False
    return node
