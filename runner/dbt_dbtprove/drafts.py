"""Compiles nodes before their turn, and leaves all that later templates see as it was."""

from __future__ import annotations

import copy
from typing import Any


class Drafts:
    def __init__(self, manifest: Any) -> None:
        self.manifest = manifest
        self.node: Any = None  # one is compiled at a time
        self.variables: dict[str, Any] = {}

    def compile(self, unique_id: str, compiler: Any) -> Any:
        """Return a compiled copy. dbt loses the inlined models of a node that it compiles twice."""
        self.node, self.variables = copy.deepcopy(self.manifest.nodes[unique_id]), {}
        self.node.extra_ctes, self.node.extra_ctes_injected = [], False
        return compiler.compile_node(self.node, self.manifest, {}, write=False)

    def variable(self, reader: Any, name: str, value: Any) -> Any:
        """A template can change a list or a mapping that var() gives it, so a draft gets a copy."""
        if reader is None or reader is not self.node:
            return value
        if name not in self.variables:
            self.variables[name] = copy.deepcopy(value)
        return self.variables[name]
