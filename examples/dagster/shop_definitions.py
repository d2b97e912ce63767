"""The shop as Dagster assets, whose proved checks pass without a query."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dagster import AssetExecutionContext, Definitions
from dagster_dbt import DbtCliResource, dbt_assets

from dbtprove.dagster import DbtproveResource, build_proof_sensor, skip_proved_tests

SHOP = Path(__file__).resolve().parents[1] / "shop"
MANIFEST = SHOP / "target/manifest.json"  # from `dbt compile`: the sensor needs the SQL


@dbt_assets(manifest=MANIFEST)
def shop(context: AssetExecutionContext, dbt: DbtCliResource, prover: DbtproveResource) -> Iterator[Any]:
    yield from skip_proved_tests(context, dbt, prover)


defs = Definitions(
    assets=[shop],
    sensors=[build_proof_sensor([shop], MANIFEST)],
    # With no address, the prover is the server that DBTPROVE_SERVER names, or else a private one.
    resources={"dbt": DbtCliResource(SHOP), "prover": DbtproveResource()},
)
