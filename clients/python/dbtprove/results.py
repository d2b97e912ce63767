"""Tells the prover what earlier invocations of dbt did, as run_results.json files cut to what it reads."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

SCHEMA = "https://schemas.getdbt.com/dbt/run-results/v6.json"
FLAGS = ("which", "empty", "sample", "full_refresh")
FIELDS = ("unique_id", "status", "relation_name", "compiled_code")


def run_results(at: str, flags: Mapping[str, Any], results: Iterable[Mapping[str, Any]]) -> str:
    """Return one such file. The prover orders them by `at`, a time in UTC and ISO 8601."""
    return json.dumps(
        {
            "metadata": {"dbt_schema_version": SCHEMA, "generated_at": at},
            "args": {flag: flags[flag] for flag in FLAGS if flag in flags},
            "results": [{field: result.get(field) for field in FIELDS} for result in results],
        }
    )


def dated(whole: Mapping[str, Any]) -> list[str]:
    """Split an invocation's results, so that they can be ordered among those of concurrent ones.

    Its tables count as written when the last was done, and its tests as run when the first began. So
    no test is taken to have seen a table that was written while it ran.
    """
    files = []
    for kinds, edge, pick in (
        (("model.", "seed.", "snapshot."), "completed_at", max),
        (("test.",), "started_at", min),
    ):
        ran = [r for r in whole["results"] if r["unique_id"].startswith(kinds) and r["status"] != "skipped"]
        times = [step[edge] for result in ran for step in result["timing"] if step[edge]]
        if ran:
            files.append(
                run_results(pick(times, default=whole["metadata"]["generated_at"]), whole["args"], ran)
            )
    return files
