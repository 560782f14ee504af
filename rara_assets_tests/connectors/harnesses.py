"""Real sources for the conformance suite and for each connector's own tests."""

import os
import pwd
import subprocess
from contextlib import contextmanager

from rara_assets.connectors import ConnectorContext, open_connector, parse_settings
from rara_assets.testing.conformance import Harness
from rara_assets.testing.fake_connector import FakeSource

ME = f"user:{pwd.getpwuid(os.getuid()).pw_name}"


class BuiltInHarness(Harness):
    def __init__(self, home, name, **settings):
        self.home = home
        self.name = name
        self.settings = settings
        self.secrets = {}

    def connector(self):
        context = ConnectorContext(home=self.home, cache=self.home / "cache", secrets=self.secrets)
        return open_connector(self.name, parse_settings(self.name, self.settings), context)

    def revoke(self, name):
        self.settings["acl"] = ["user:other"]


@contextmanager
def moved_away(folder):
    away = folder.rename(folder.with_name("away"))
    try:
        yield
    finally:
        away.rename(folder)


class FakeHarness(BuiltInHarness):
    def __init__(self, home):
        super().__init__(home, "fake", script="script.jsonl")
        self.source = FakeSource(home / "script.jsonl")

    def put(self, name, content):
        self.source.upsert(name, content)

    def delete(self, name):
        self.source.delete(name)

    def revoke(self, name):
        self.source.set_acl(name, ["user:other"])

    @contextmanager
    def outage(self):
        self.source.fail_on_page(1)
        yield

    def expire(self, cursor):
        self.source.expire_cursors()
        return cursor


class FolderHarness(BuiltInHarness):
    def __init__(self, home):
        super().__init__(home, "folder", path="docs", acl_above_root=False)
        self.root = home / "docs"
        self.root.mkdir()
        self.root.chmod(0o755)

    def put(self, name, content=b"text"):
        umask = os.umask(0o022)
        try:
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        finally:
            os.umask(umask)
        return path

    def delete(self, name):
        (self.root / name).unlink()

    def revoke(self, name):
        (self.root / name).chmod(0o600)

    def outage(self):
        return moved_away(self.root)


class GitHarness(BuiltInHarness):
    def __init__(self, home, remote=False):
        self.root = home / "repo"
        self.root.mkdir()
        location = {"url": self.root.as_uri()} if remote else {"path": "repo"}
        super().__init__(home, "git", acl=[self.reader], **location)
        self.git("init", "--initial-branch=main", "--template=")

    def git(self, *arguments):
        identity = [
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "maintenance.auto=false",
        ]
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, env=environment, check=True, capture_output=True
        )
        return done.stdout.decode(errors="replace").strip()

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Change")

    def put(self, name, content=b"text"):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(content)
        self.commit()

    def delete(self, name):
        (self.root / name).unlink()
        self.commit()

    def outage(self):
        return moved_away(self.root)
