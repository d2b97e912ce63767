"""Sends the server's queries as dbt sends a test's."""

from __future__ import annotations

import contextlib
import functools
import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

# dbt imports this for the first rows that it fetches, which takes longer than many of our queries.
import dbt_common.clients.agate_helper  # noqa: F401
from dbt.adapters.factory import get_adapter
from dbt.context.providers import generate_runtime_model_context

from . import watch
from .files import Files

REQUESTS_AT_ONCE = 8


def resource(client: Any, path: str) -> str:
    """Get a resource through the adapter's own client of BigQuery."""
    try:
        return json.dumps(client._connection.api_request(method="GET", path=path, timeout=60))
    except Exception:
        return ""


class Sender:
    def __init__(self, config: Any, manifest: Any) -> None:
        self.config, self.manifest, self.adapter, self.files = config, manifest, get_adapter(config), Files()

    def send(self, query: dict[str, Any], connected: bool = False) -> dict[str, Any]:
        """Return the Reply of decide.proto. No transaction outlives the query.

        The thread's connection is released, unless it is connected for a model that has yet to run.
        """
        started = time.perf_counter()
        try:
            if "file" in query:
                return {"rows": [{"values": self.files.fingerprint(query["file"], query["fileSpans"])}]}
            with watch.muted(), self.connection(self.manifest.nodes.get(query.get("test")), connected):
                if "resources" in query:
                    get = functools.partial(resource, self.adapter.connections.get_thread_connection().handle)
                    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
                        return {"rows": [{"values": [text]} for text in pool.map(get, query["resources"])]}
                started = time.perf_counter()
                response, table = self.adapter.execute(query["sql"], fetch=True)
                seconds = time.perf_counter() - started
        except Exception as error:
            return {"error": str(error) or repr(error), "cost": {"seconds": time.perf_counter() - started}}
        return {
            "rows": [
                {"values": ["" if value is None else str(value) for value in row]} for row in table.rows
            ],
            "cost": {"seconds": seconds, "bytes": watch.bytes_of(response.to_dict())},
        }

    @contextlib.contextmanager
    def connection(self, node: Any, connected: bool) -> Iterator[None]:
        with contextlib.ExitStack() as undo:
            if connected:
                undo.callback(self.adapter.connections.set_connection_name, node.unique_id)
                undo.callback(self.adapter.release_connection)
            else:
                undo.enter_context(
                    self.adapter.connection_named(node.unique_id if node else "dbtprove", node)
                )
            if node:
                context = generate_runtime_model_context(node, self.config, self.manifest)
                undo.callback(
                    self.adapter.post_model_hook, context, self.adapter.pre_model_hook(context["config"])
                )
                if "set_query_tag" in context and "unset_query_tag" in context:
                    undo.callback(context["unset_query_tag"], context["set_query_tag"]())
            yield
