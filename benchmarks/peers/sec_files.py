"""Filings into headers and exhibit files. It flushes nothing and fills no database.

With `--all-files` it also writes RARA's other files: the filing itself, sidecars and three JSON Lines files.
With `--every-core` the filings are shared out among processes.
"""

import hashlib
import json
import multiprocessing
import os
import sys
from datetime import UTC, datetime
from pathlib import Path

from sec_libraries import LIBRARIES, as_bytes, becomes_file


def save_raw(file: Path, content: bytes, sha256: str, header: dict[str, str]) -> dict[str, str]:
    lineage = {
        "source": "sec",
        "run_id": "2026-03-12T21:05:14Z_sec_submissions_import_001",
        "raw_path": str(file),
        "raw_sha256": sha256,
        "ingested_at": datetime.now(UTC).isoformat(),
    }
    file.write_bytes(content)
    Path(f"{file}.meta.json").write_text(json.dumps(lineage | header | {"payload_bytes": len(content)}))
    return lineage


def save(library: str, folder: str, paths: list[Path], all_files: bool) -> None:
    with Path(folder, f"headers_{paths[0].stem}.jsonl").open("w") as headers:
        for path, (header, documents) in zip(paths, LIBRARIES[library](paths), strict=True):
            print(json.dumps(header), file=headers)
            raw = Path(folder, "raw", f"cik_{path.stem[:10]}", header["accession"])
            raw.mkdir(parents=True)
            if not all_files:
                for number, (filed_type, _, content) in enumerate(documents):
                    if becomes_file(number, filed_type):
                        (raw / f"document_{number}").write_bytes(as_bytes(content()))
                continue

            whole, inventory = path.read_bytes(), []
            lineage = save_raw(raw / "filing.txt", whole, hashlib.sha256(whole).hexdigest(), header)
            for number, (filed_type, name, content) in enumerate(documents):
                body, origin = as_bytes(content()), lineage
                sha256 = hashlib.sha256(body).hexdigest()
                if becomes_file(number, filed_type):
                    origin = save_raw(raw / f"document_{number}", body, sha256, header)
                inventory.append(origin | {"type": filed_type, "name": name, "content_sha256": sha256})
            staged = {"headers": [header | lineage], "parties": [header | lineage], "inventory": inventory}
            for kind, records in staged.items():
                file = Path(folder, "staging", header["filing_date"], kind, f"{header['accession']}.jsonl")
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text("".join(f"{json.dumps(record)}\n" for record in records))


def main(library: str, folder: str, files: str, *options: str) -> None:
    paths, all_files = sorted(Path(files).iterdir()), "--all-files" in options
    if "--every-core" not in options:
        save(library, folder, paths, all_files)
        return
    cores = os.cpu_count() or 1
    with multiprocessing.get_context("fork").Pool(cores) as pool:
        pool.starmap(save, [(library, folder, paths[n::cores], all_files) for n in range(cores)])


main(*sys.argv[1:])
