"""What a run records on its events, for people and for the sensor."""

import hashlib

PROOF = "dbtprove/proof"
SQL = "dbtprove/sql_digest"


def sql_digest(sql: str, relation: str | None) -> str:
    """Identify a node's compiled SQL, and the relation that it was run into."""
    return hashlib.sha256(f"{relation or ''}\0{sql}".encode()).hexdigest()[:32]
