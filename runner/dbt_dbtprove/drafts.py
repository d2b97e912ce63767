"""Compiles nodes before their turn, and spares dbt compiling the tests among them again."""

from __future__ import annotations

import copy
from typing import Any


class Draft:
    def __init__(self, node: Any, steady: bool) -> None:
        # dbt loses the inlined models of a node that it compiles twice, so it gets a copy.
        self.node, self.steady = copy.deepcopy(node), steady
        self.node.extra_ctes, self.node.extra_ctes_injected = [], False
        # By variable: its value, the copy that the template was given, and how both then read.
        self.lent: dict[str, tuple[Any, Any, str]] = {}

    def lend(self, name: str, raw: Any, value: Any) -> Any:
        """A template can change a list or a mapping that var() gives it, but must not before its turn."""
        if isinstance(raw, str):
            self.steady = self.steady and value == raw  # else it is Jinja that the server has not read
            return value
        return self.lent.setdefault(name, (value, copy.deepcopy(value), repr(value)))[1]

    def holds(self) -> bool:
        """Whether compiling the node now would give the same, and do no more."""
        unchanged = (repr(value) == repr(given) == was for value, given, was in self.lent.values())
        return self.steady and all(unchanged)


class Drafts:
    def __init__(self, manifest: Any) -> None:
        self.manifest = manifest
        self.open: Draft | None = None  # one is compiled at a time
        self.kept: dict[str, Draft] = {}

    def compile(self, unique_id: str, compiler: Any, keep: bool) -> Any:
        """Return a compiled copy."""
        self.open = draft = Draft(self.manifest.nodes[unique_id], keep)
        compiler.compile_node(draft.node, self.manifest, {}, write=False)
        if draft.steady:
            self.kept[unique_id] = draft
        return draft.node

    def variable(self, var: Any, name: str, value: Any) -> Any:
        """Return what a template gets for a variable that has this value."""
        draft = self.open
        return draft.lend(name, var._merged[name], value) if draft and var._node is draft.node else value

    def adopt(self, node: Any) -> bool:
        """Give a node all that compiling it would, if its draft still has that."""
        draft = self.kept.pop(node.unique_id, None)
        if not draft or not draft.holds():
            return False
        vars(node).update(vars(draft.node), _event_status=node._event_status)
        return True
