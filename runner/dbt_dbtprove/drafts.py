"""Compiles nodes before their turn, and spares dbt compiling the tests among them again."""

from __future__ import annotations

import copy
from typing import Any


class Drafts:
    def __init__(self, config: Any, manifest: Any) -> None:
        self.config, self.manifest = config, manifest
        # By test: its compiled copy, and the variables that it was compiled with.
        self.kept: dict[str, tuple[Any, str]] = {}

    def variables(self) -> str:
        """A template can change a list or a mapping that var() gives it, for all later ones."""
        return repr((self.config.vars.to_dict(), self.config.cli_vars))

    def compile(self, unique_id: str, compiler: Any, keep: bool) -> Any:
        """Return a compiled copy. dbt loses the inlined models of a node that it compiles twice."""
        node, variables = copy.deepcopy(self.manifest.nodes[unique_id]), keep and self.variables()
        node.extra_ctes, node.extra_ctes_injected = [], False
        node = compiler.compile_node(node, self.manifest, {}, write=False)
        if variables:
            self.kept[unique_id] = node, variables
        return node

    def adopt(self, node: Any) -> bool:
        """Give a node all that compiling it would, if its copy still has that."""
        draft, variables = self.kept.pop(node.unique_id, (None, ""))
        if not draft or variables != self.variables():
            return False
        vars(node).update(vars(draft), _event_status=node._event_status)
        return True
