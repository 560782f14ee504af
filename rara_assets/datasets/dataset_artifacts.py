"""Recipes, and the map from each normalized text and its chunks to the pack that holds them."""

from collections.abc import Collection, Iterable
from datetime import date

from msgspec import Struct
from msgspec.structs import astuple

from rara_assets.database import struct_rows
from rara_assets.database.connections import Connection, value


class Artifact(Struct, frozen=True, gc=False):
    artifact_key: str
    pack: int
    text_offset: int
    page: int  # with `position`, the change whose bytes it was made from
    position: int
    text_sha256: str
    text_bytes: int
    chunks_sha256: str
    list_bytes: int
    chunks: int
    chunk_bytes: int
    format: str
    charset: str | None
    title: str | None
    warnings: str | None  # one a line; None if it was made before they were recorded


class Pack(Struct, frozen=True):
    path: str
    sha256: str
    bytes: int
    recipe: str
    pages: list[int]
    documents: int
    chunks: int
    logical_date: date
    run_id: str


def add_recipe(connection: Connection, recipe: str, description: str, run_id: str) -> None:
    connection.execute(
        """INSERT INTO dataset_recipes (recipe, description, run_id) VALUES (%s, %s::json, %s)
           ON CONFLICT DO NOTHING""",
        [recipe, description, run_id],
    )


def recipe_description(connection: Connection, recipe: str) -> str:
    return str(value(connection, "SELECT description::text FROM dataset_recipes WHERE recipe = %s", [recipe]))


def add_pack(connection: Connection, source: str, pack: Pack) -> int:
    number: int = value(
        connection,
        f"""INSERT INTO dataset_packs (source, {struct_rows.columns(Pack)})
            VALUES (%s{", %s" * len(Pack.__struct_fields__)}) RETURNING pack""",
        [source, *astuple(pack)],
    )
    return number


def packs(
    connection: Connection, source: str, first: date = date.min, last: date = date.max
) -> dict[int, Pack]:
    found = connection.execute(
        f"""SELECT pack, {struct_rows.columns(Pack)} FROM dataset_packs
            WHERE source = %s AND logical_date BETWEEN %s AND %s ORDER BY pack""",
        [source, first, last],
    )
    return {number: Pack(*row) for number, *row in found}


def pack_at(connection: Connection, number: int) -> Pack:
    return struct_rows.select(connection, Pack, "dataset_packs WHERE pack = %s", [number])[0]


def add(connection: Connection, source: str, artifacts: Iterable[Artifact]) -> None:
    struct_rows.copy(connection, "dataset_artifacts", source, Artifact, artifacts)


def by_key(connection: Connection, source: str, keys: Collection[str]) -> dict[str, Artifact]:
    return struct_rows.look_up(connection, "dataset_artifacts", source, Artifact, keys)


def in_pack(connection: Connection, source: str, pack: int) -> list[Artifact]:
    clauses = "dataset_artifacts WHERE source = %s AND pack = %s ORDER BY text_offset"
    return struct_rows.select(connection, Artifact, clauses, [source, pack])
