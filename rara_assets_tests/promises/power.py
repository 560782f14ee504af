"""Models what a power cut leaves.

A flush of a file keeps its bytes, and a flush of a folder its names. `syncfs` keeps both, for all files.
"""

import shutil
from posixpath import dirname


class PowerModel:
    def __init__(self):
        self.unflushed = set()  # files whose bytes are only in memory
        self.unnamed = {}  # names that are only in memory, each with the bytes it had before, or None

    def apply(self, operation, path, *details):
        if operation == "write":
            self.unflushed.add(path)
        elif operation == "flush":
            self.unflushed.discard(path)
            self.unnamed = {name: old for name, old in self.unnamed.items() if dirname(name) != path}
        elif operation == "syncfs":
            self.unflushed.clear()
            self.unnamed.clear()
        elif operation == "rename":
            temporary, old = details
            self.unnamed.setdefault(path, old)
            (self.unflushed.add if temporary in self.unflushed else self.unflushed.discard)(path)
        elif operation in ("make_folder", "remove"):
            self.unnamed.setdefault(path, *details)

    def is_durable(self, path):
        steps = path.split("/")
        names = {"/".join(steps[:depth]) for depth in range(1, len(steps) + 1)}
        return path not in self.unflushed and not names & self.unnamed.keys()

    def cut(self, root, *, keep_names):
        """Tear every unflushed file. Names may or may not have reached the disk by themselves."""
        for file in (root / path for path in self.unflushed):
            if file.exists():
                file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
        for path, old in () if keep_names else sorted(self.unnamed.items(), reverse=True):
            if (root / path).is_dir():
                shutil.rmtree(root / path)
            elif old is None:
                (root / path).unlink(missing_ok=True)
            else:
                (root / path).write_bytes(old)


def claims_ahead_of_disk(trace):
    """List the files that a commit or a sidecar named while a power cut could still have taken them."""
    model, ahead = PowerModel(), []
    for operation, subject, *details in trace:
        if operation == "claim" and not model.is_durable(subject):
            ahead.append(subject)
        if operation == "rename" and subject.endswith(".meta.json"):
            payload = subject.removesuffix(".meta.json")
            ahead += [] if model.is_durable(payload) else [payload]
        model.apply(operation, subject, *details)
    return ahead
