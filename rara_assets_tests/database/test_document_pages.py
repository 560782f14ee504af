from datetime import UTC, datetime

from rara_assets.database import struct_rows
from rara_assets.datasets.document_pages import Change


def test_a_time_without_a_zone_is_stored_as_utc(home):
    noon = datetime(2026, 3, 9, 12, tzinfo=UTC)
    times = [noon, noon.replace(tzinfo=None), None]
    changes = [Change("d", 1, position, "k", "upsert", "r", each) for position, each in enumerate(times)]
    with home.open().database.connect() as connection:
        struct_rows.copy(connection, "document_changes", "s", Change, changes)
    stored = home.sql("SELECT observed_at FROM document_changes ORDER BY position")
    assert [row["observed_at"] for row in stored] == [noon, noon, None]
