"""Writes to dbt's own log, so that its format, level and file apply."""

from __future__ import annotations

from typing import Any

from dbt_common.events.base_types import EventLevel
from dbt_common.events.functions import fire_event
from dbt_common.events.types import Note


def info(message: str) -> None:
    fire_event(Note(msg=f"dbtprove: {message}"))


def every_test_runs(cause: Exception) -> None:
    fire_event(Note(msg=f"dbtprove: every test from here on will run: {cause}"), level=EventLevel.WARN)


def summary(counts: dict[str, Any]) -> None:
    kept = [f"{len(group['tests'])} {group['example']['code']}" for group in counts.get("kept", [])]
    line = f"{counts.get('skipped', 0)} tests proved, {counts.get('run', 0)} left to run"
    if kept:
        line += f" (proved but kept: {', '.join(kept)})"
    if "barred" in counts:
        line += f"; {counts['barred']['message']}"
    info(line)
    for test in counts.get("contradicted", []):
        fire_event(
            Note(msg=f"dbtprove: {test} would have been skipped, but did not pass"), level=EventLevel.ERROR
        )
