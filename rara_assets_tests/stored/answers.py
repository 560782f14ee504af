"""What a home gives its users, through the documented interfaces alone and in JSON's types."""

import json

import rara_assets

_DATASETS = ("handbook", "edgar")


def answers(home, tables):
    lake = rara_assets.open(home.root).arrow
    found = {
        "daily bars": lake.bars(["BRK.B"]),
        "minute bars": lake.bars(["BRK.B"], timeframe="1Min"),
        "series": lake.series("TINY"),
        "series as of": lake.series("TINY", as_of="2020-02-15"),
        "facts": lake.facts("SYN1"),
        "filings": lake.filings("SYN1"),
        "short volume": lake.short_volume(["AAPL", "NA", "TpC"]),
    }
    for name in _DATASETS:
        for version in (1, 2, 3):
            dataset = lake.dataset(name, version)
            found[f"{name}@{version} documents"] = dataset.documents(arrow=True)
            found[f"{name}@{version} chunks"] = dataset.chunks(arrow=True)
            found[f"{name}@{version} chunks for staff"] = dataset.chunks(["group:staff"], arrow=True)
        found[f"{name} changes"] = lake.dataset(name).changes(since=1, arrow=True)
    listed = {name: table.to_pylist() for name, table in found.items()}
    listed |= {
        f"table {name}": home.json("sql", f"SELECT * FROM {name} t ORDER BY t::text") for name in tables
    }
    listed["quarantine"] = home.json("quarantine")
    return json.loads(json.dumps(listed, default=str))
