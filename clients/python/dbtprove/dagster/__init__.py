"""The Dagster integration: a resource, a function for @dbt_assets, and a sensor."""

from .assets import skip_proved_tests
from .resource import DbtproveResource
from .sensor import build_proof_sensor

__all__ = ["DbtproveResource", "build_proof_sensor", "skip_proved_tests"]
