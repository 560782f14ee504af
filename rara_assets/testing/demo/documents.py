import shutil

from rara_assets.home import Home
from rara_assets.query.dataset import Dataset
from rara_assets.testing.demo.tour import Suggestion, Tour

_FILES = {
    "leave.md": "# Leave (synthetic)\n\n## Holidays\n\nEveryone has 25 days a year.\n\n"
    "## Sick leave\n\nTell your team by ten in the morning.\n",
    "expenses.html": "<h1>Expenses (synthetic)</h1><table><tr><th>Item</th><th>Limit</th></tr>"
    "<tr><td>Hotel night</td><td>$180</td></tr><tr><td>Dinner</td><td>$45</td></tr></table>",
    "pay-bands.csv": "Band (synthetic),From,To\nA,50000,65000\nB,65000,90000\n",
    "old-office.txt": "Synthetic: the old office opens at eight.\n",
}


def chapter(demo: Tour) -> list[Suggestion]:
    folder = demo.home / "handbook"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    folder.chmod(0o755)
    for name, text in _FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
        (folder / name).chmod(0o644)
    demo.turn_on('[documents.handbook]\nconnector = "folder"\npath = "handbook"\nacl_above_root = false')
    demo.say("Documents: a folder goes raw -> normalized -> chunks, as an immutable version.")
    demo.rara("sync", "handbook")

    (folder / "leave.md").write_text(_FILES["leave.md"].replace("25", "28"), encoding="utf-8")
    (folder / "old-office.txt").unlink()
    (folder / "pay-bands.csv").chmod(0o600)
    demo.say("One file is edited, one is deleted, and one is made private.")
    demo.rara("sync", "handbook")
    demo.rara("dataset", "diff", "handbook@1", "handbook@2")
    demo.say("An index needs only these changes, and only the added chunk needs an embedding.")
    demo.rara("dataset", "changes", "handbook", "--since", "1")

    chunks = Dataset(Home(demo.home), "handbook").stream_chunks()
    chunk_id = next(chunk["chunk_id"] for chunk in chunks if chunk["key"] == "pay-bands.csv")
    return [
        (["lineage", chunk_id], "trace a chunk to its bytes and its ACL change"),
        (
            ["dataset", "export", "handbook@1", "--principal", "public"],
            "even the old version now hides the private and the deleted file",
        ),
    ]
