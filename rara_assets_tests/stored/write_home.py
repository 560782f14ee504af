"""Writes this release's stored home: `python -m rara_assets_tests.stored.write_home`.

Run it once for each release that changes a stored format. Earlier homes are never written again.
"""

import json
import re
import shutil
import subprocess
from contextlib import ExitStack, closing
from importlib.metadata import version
from pathlib import Path

from rara_assets.database.cluster import PrivateCluster
from rara_assets.orchestration.instance import open_instance
from rara_assets.providers.registry import record_tables
from rara_assets_tests.homes import TrialHome
from rara_assets_tests.promises.scenarios import DAYS, Alpaca, Edgar, Finra, Fred, run_sync
from rara_assets_tests.stored.answers import answers

HOMES = Path(__file__).parent / "homes"
# Sidecars record where a file came from, so this names nobody's own folders.
_WORKPLACE = Path("/tmp/rara-stored-home")
_HANDBOOK = '[documents.handbook]\nconnector = "folder"\npath = "handbook"\nacl = ["group:{}"]\n'


def fill(home):
    """Each source goes through A, B and A again, and each lane quarantines something."""
    with ExitStack() as stack:
        for kind in (Alpaca, Fred, Edgar):
            kind(home, stack, None).live()
        finra = Finra(home, stack, None).live()
        finra.server.publish(DAYS[1], b"<html>Try again later.</html>")
        assert run_sync(home.root, "finra", finra.request).status == "quarantined"

    settings, folder = (home.root / "rara.toml").read_text(), home.root / "handbook"
    folder.mkdir()
    for group, files in (
        ("everyone", {"leave.md": "# Leave\n\n25 days.\n", "old.txt": "It will go.\n", "broken.pdf": "No."}),
        ("everyone", {"leave.md": "# Leave\n\n28 days.\n", "old.txt": None, "pay.csv": "Band,From\nA,1\n"}),
        ("staff", {}),
    ):
        for name, text in files.items():
            (folder / name).unlink() if text is None else (folder / name).write_text(text)
        home.configure(settings + _HANDBOOK.format(group))
        run_sync(home.root, "handbook", None)
    open_instance(home.open()).dispose()


def dump(url):
    """As statements that any client can run. The calendar is a copy of a library's, which RARA refills."""
    options = ["--inserts", "--no-owner", "--no-privileges", "--exclude-table-data=trading_days"]
    text = subprocess.run(["pg_dump", *options, url], capture_output=True, text=True, check=True).stdout
    return re.sub(r"\n{2,}", "\n", re.sub(r"(?m)^(--|\\(un)?restrict ).*", "", text))


def main():
    target = HOMES / version("rara-assets")
    target.mkdir(parents=True)
    _WORKPLACE.mkdir()
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, _WORKPLACE)
        cluster = PrivateCluster(_WORKPLACE / ".rara")
        stack.callback(cluster.destroy)
        home = TrialHome(_WORKPLACE / "home", cluster.url())
        with closing(home.open().database.connect()):  # which keeps the cluster from idling
            fill(home)
            (target / "database.sql").write_text(dump(home.database_url))
            shutil.copytree(home.root, target / "home", ignore=shutil.ignore_patterns(".*"))
            held = [table for table in record_tables().values() if table.in_postgres]
            tables = [name for table in held for name in (table.name, table.history_name)]
            (target / "answers.json").write_text(json.dumps(answers(home, tables), indent=1) + "\n")


if __name__ == "__main__":
    main()
