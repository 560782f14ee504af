"""PORT DATABASE_URL DAY...: asks for a FINRA backfill as Dagster's UI does, and waits for its run to end."""

import sys
import time

import httpx
import psycopg

LAUNCH = """mutation($p: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $p) { ... on LaunchBackfillSuccess { backfillId } } }"""
ENDED = "SELECT status FROM dagster.runs WHERE status IN ('SUCCESS', 'FAILURE')"

port, url, *days = sys.argv[1:]
keys = [{"path": ["finra", stage]} for stage in ("raw", "staging", "structured")]
request = {"query": LAUNCH, "variables": {"p": {"assetSelection": keys, "partitionNames": days}}}
answer = httpx.post(f"http://127.0.0.1:{port}/graphql", json=request, timeout=600).json()
if not answer["data"]["launchPartitionBackfill"]:
    sys.exit(f"The backfill was refused: {answer}")
with psycopg.connect(url, autocommit=True) as connection:
    while not (ended := connection.execute(ENDED).fetchone()):
        time.sleep(0.1)
sys.exit(ended != ("SUCCESS",))
