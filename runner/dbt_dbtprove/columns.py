"""Stands between dbt and the adapter's answers about a relation's columns. It sends no query of its own."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

from dbt_common.events.contextvars import get_node_info

from . import watch

Name = tuple[str, str, str]


def whole_name(relation: Any) -> Name:
    return str(relation.database).lower(), str(relation.schema).lower(), str(relation.identifier).lower()


class Asked(threading.local):
    early: dict[str, Any] | None = None  # the answers of a test that is compiled before its turn
    types: list[tuple[Name, dict[str, str]]] | None = None  # each answer that an incremental model is given


thread = Asked()


@contextlib.contextmanager
def intercepted(adapter: Any, kept: dict[str, dict[str, Any]]) -> Iterator[None]:
    """At a test's turn, repeat the answers that it was given when it was compiled early."""
    original = adapter.get_columns_in_relation

    def get_columns_in_relation(relation: Any, *args: Any, **kwargs: Any) -> Any:
        answers, name = kept.get(get_node_info().get("unique_id", ""), {}), str(relation)
        if thread.early is not None:
            with watch.muted():
                columns = thread.early[name] = original(relation, *args, **kwargs)
        else:
            columns = answers[name] if name in answers else original(relation, *args, **kwargs)
        if thread.types is not None:
            with contextlib.suppress(Exception):
                thread.types.append((whole_name(relation), {c.name: c.data_type for c in columns}))
        return columns

    adapter.get_columns_in_relation = get_columns_in_relation
    try:
        yield
    finally:
        adapter.get_columns_in_relation = original


@contextlib.contextmanager
def early(answers: dict[str, Any]) -> Iterator[None]:
    thread.early = answers
    try:
        yield
    finally:
        thread.early = None


@contextlib.contextmanager
def of_load(model: Any, seen: dict[str, Any]) -> Iterator[None]:
    """Set seen["load"] to a Load of decide.proto, by whether the table has the types of each batch."""
    types: list[tuple[Name, dict[str, str]]] = []
    thread.types = types
    try:
        yield
    finally:
        thread.types = None
    stored = [columns for name, columns in types if name == whole_name(model)]
    batch = [columns for name, columns in types if "__dbt_tmp" in name[2]]
    if stored and batch and stored[0] and all(columns == stored[0] for columns in stored + batch):
        seen.setdefault("load", "LOAD_SAME_TYPES")
    else:
        seen["load"] = "LOAD_UNSPECIFIED"
