"""A dbt plugin that delays each statement, and writes to stopwatch.json what the invocation's nodes took."""

import json
import os
import time
from pathlib import Path
from typing import Any

from dbt.adapters.sql import SQLConnectionManager
from dbt.plugins.manager import dbtPlugin
from dbt.task.runnable import GraphRunnableTask
from dbt_common.events.contextvars import get_node_info

DELAY = float(os.environ["STOPWATCH_DELAY"])
OWN, CHILDREN = slice(11, 13), slice(13, 15)  # of /proc/PID/stat, after the program's name

add_query, execute, run = SQLConnectionManager.add_query, SQLConnectionManager.execute, GraphRunnableTask.run
statements: list[str] = []
executing: list[float] = []


def cpu(pid: int | str, fields: slice) -> float:
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[fields]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def server_cpu() -> float:
    """PostgreSQL's sessions count once they have ended."""
    pid = os.environ.get("STOPWATCH_SERVER")
    return cpu(pid, CHILDREN) if pid else 0


def delayed(manager: Any, sql: str, *args: Any, **kwargs: Any) -> Any:
    # A cloud warehouse is sent no BEGIN, and what builds a model is no cost of testing.
    if sql not in ("BEGIN", "COMMIT") and get_node_info().get("resource_type") != "model":
        statements.append(sql)
        time.sleep(DELAY)
    return add_query(manager, sql, *args, **kwargs)


def metered(*args: Any, **kwargs: Any) -> Any:
    """DuckDB works in this process, also while its rows are fetched."""
    before = time.process_time()
    result = execute(*args, **kwargs)
    executing.append(time.process_time() - before)
    return result


def timed(task: Any) -> Any:
    started, before, served = time.perf_counter(), time.process_time(), server_cpu()
    result = run(task)
    wall = time.perf_counter() - started
    time.sleep(1)  # for the last session to end
    prover = cpu(os.getppid(), OWN) if "DBTPROVE_SKIP" in os.environ else 0
    served = server_cpu() - served
    spent = time.process_time() - before + served + prover
    taken = {"Wall": wall, "CPU": spent, "Engine": sum(executing) + served, "Statements": len(statements)}
    Path("stopwatch.json").write_text(json.dumps(taken))
    return result


class Stopwatch(dbtPlugin):
    def initialize(self) -> None:
        SQLConnectionManager.add_query, GraphRunnableTask.run = delayed, timed
        SQLConnectionManager.execute = metered


plugins = [Stopwatch]
