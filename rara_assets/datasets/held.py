"""What the catalog holds for a source, as its connector is told."""

from rara_assets.catalog.database import Connection, value
from rara_assets.connectors import Held
from rara_assets.contracts.documents import document_id
from rara_assets.datasets import acls

_SELECT = "SELECT key, revision, acl::text, fingerprint, problem FROM source_documents WHERE source = %s"


def load_held(connection: Connection, source: str) -> dict[str, Held]:
    return _read(connection, _SELECT, [source])


def held_for(connection: Connection, source: str, key: str) -> Held | None:
    identity = document_id(key.encode(errors="replace").decode())  # the page's commit refuses such a key
    return _read(connection, f"{_SELECT} AND document_id = %s", [source, identity]).get(key)


def holds_problems(connection: Connection, source: str) -> bool:
    query = "SELECT EXISTS (SELECT FROM source_documents WHERE source = %s AND problem NOTNULL)"
    return bool(value(connection, query, [source]))


def problems_digest(connection: Connection, source: str) -> str | None:
    """Changes with the revisions that could not be read. None if there are none."""
    digest: str | None = value(
        connection,
        """SELECT sum(hashtextextended(document_id || fingerprint, 0))::text
           FROM source_documents WHERE source = %s AND problem NOTNULL""",
        [source],
    )
    return digest


def _read(connection: Connection, query: str, parameters: list[str]) -> dict[str, Held]:
    decode = acls.decode
    return {
        key: Held(revision, decode(acl), fingerprint, problem)
        for key, revision, acl, fingerprint, problem in connection.execute(query, parameters).fetchall()
    }
