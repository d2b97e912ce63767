"""Compiles the project before and after its tables exist, and renders the templates on stdin.

A template that raises gives null.
"""

import json
import sys
import warnings
from pathlib import Path

import duckdb
from dbt.cli.main import dbtRunner
from dbt_common.clients.jinja import get_environment


def compile_into(folder: str) -> None:
    parse_cache = ["--partial-parse-file-path", "full/partial_parse.msgpack"]
    cached = parse_cache if Path("full").exists() else []
    compiled = dbtRunner().invoke(["compile", "--target-path", folder, *cached])
    assert compiled.success, compiled.exception


def render(template: str) -> str | None:
    try:
        return str(environment.from_string(template).render({}))
    except Exception:  # generated templates fail in every way
        return None


compile_into("full")
with duckdb.connect("shop.duckdb") as connection:
    for model in Path("models").glob("*.sql"):
        connection.execute(f"create table {model.stem} as select 7 as id, date '2020-01-01' as day")
compile_into("incremental")

warnings.simplefilter("ignore")
environment = get_environment()
Path("output.json").write_text(json.dumps([render(template) for template in json.load(sys.stdin)]))
