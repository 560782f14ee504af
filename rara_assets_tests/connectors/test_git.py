import base64
import os
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rara_assets.connectors import NOBODY, Operation, parse_settings
from rara_assets.connectors.git import split_login
from rara_assets.contracts.errors import RefusedError, UnavailableError, UsageError
from rara_assets.testing.conformance import ConnectorConformance
from rara_assets_tests.connectors.harnesses import GitHarness

PASSWORD = "s3cr3t $HOME/@"
QUOTED_PASSWORD = "s3cr3t%20%24HOME%2F%40"


@pytest.fixture(params=["local", "remote"])
def harness(tmp_path, request):
    return GitHarness(tmp_path, remote=request.param == "remote")


@pytest.fixture
def sync(harness, lane):
    return lambda: [(change.key, change.operation) for change in lane.sync(harness.connector())]


class TestGitConforms(ConnectorConformance):
    pass


def test_commits_are_revisions_and_a_rename_is_a_delete_and_an_upsert(harness, lane, sync):
    del harness.settings["acl"]
    harness.put("a.md", b"a")
    harness.put("b.md", b"b")
    first = harness.git("rev-parse", "HEAD")
    sync()
    harness.git("mv", "b.md", "c.md")
    harness.commit()
    (harness.root / "a.md").write_text("not committed")
    assert sync() == [("b.md", Operation.DELETE), ("c.md", Operation.UPSERT)]
    second = harness.git("rev-parse", "HEAD")
    assert lane.documents() == {"a.md": (b"a", first, NOBODY), "c.md": (b"b", second, NOBODY)}
    assert lane.cursor.revision == second
    assert not harness.connector().has_changes(lane.cursor, lambda: pytest.fail("the commit alone tells"))


def test_a_rewritten_history(harness, lane, sync):
    harness.put("kept.md")
    harness.put("leaked.md")
    sync()
    harness.git("checkout", "--orphan", "clean")
    harness.delete("leaked.md")
    harness.git("branch", "-M", "main")
    harness.git("reflog", "expire", "--expire=now", "--all")
    harness.git("gc", "--prune=now")
    assert lane.has_changes(harness.connector())
    assert sync() == [("leaked.md", Operation.DELETE)]


def test_branches_and_tags(harness, lane, sync):
    harness.put("a.md", b"tagged")
    harness.git("tag", "--annotate", "v1", "--message=One")
    harness.git("checkout", "-b", "release/2")
    harness.put("a.md", b"branched")
    harness.git("checkout", "main")
    for branch, content in [("release/2", b"branched"), ("v1", b"tagged")]:
        harness.settings["branch"] = branch
        sync()
        assert lane.contents == {"a.md": content}
        assert harness.connector().is_current(lane.cursor)
    harness.settings["branch"] = "gone"
    with pytest.raises(UnavailableError, match="no branch or tag 'gone'"):
        sync()


def test_only_regular_files_with_real_content_are_documents(harness, lane, sync):
    odd = ["--help", "$(a) *\n\t.md", os.fsdecode(b"caf\xe9.md")]
    for name in [*odd, ".env"]:
        (harness.root / name).write_text("text")
    (harness.root / "link.md").symlink_to(".env")
    harness.put("big.pdf", b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n")
    harness.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},submodule")
    harness.git("commit", "--message=Submodule")
    sync()
    assert lane.contents == dict.fromkeys([*odd[:2], r"caf\xe9.md"], b"text")
    assert "LFS pointer" in lane.problems()["big.pdf"]


def test_a_plain_folder_is_not_taken_for_the_repository_around_it(tmp_path, lane):
    harness = GitHarness(tmp_path)
    harness.put("docs/a.md")
    harness.settings["path"] = "repo/docs"
    with pytest.raises(UnavailableError, match="not a git repository"):
        lane.sync(harness.connector())


def test_the_cache_may_be_lost_or_left_locked(tmp_path, lane):
    harness = GitHarness(tmp_path, remote=True)
    for number, damage in enumerate(
        [lambda: None, (tmp_path / "cache/git/shallow.lock").touch, lambda: shutil.rmtree(tmp_path / "cache")]
    ):
        damage()
        harness.put(f"{number}.md")
        assert [change.key for change in lane.sync(harness.connector())] == [f"{number}.md"]


class GitOverHttp(BaseHTTPRequestHandler):
    """Git's own HTTP back end, behind a password."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        if login.partition(":")[2] != PASSWORD:
            self.wfile.write(b'HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm="git"\r\n\r\n')
            return
        path, _, query = self.path.partition("?")
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.projects),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "PATH_INFO": path,
            "QUERY_STRING": query,
        }
        reply = subprocess.check_output(["git", "http-backend"], input=body, env=environment)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

    do_POST = do_GET


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    # A user's own helper, which would write down any password that works.
    (tmp_path / "gitconfig").write_text(f"[credential]\nhelper = store --file={tmp_path}/saved\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    harness = GitHarness(tmp_path, remote=True)
    harness.put("a.md")
    with ThreadingHTTPServer(("127.0.0.1", 0), GitOverHttp) as server:
        server.projects = tmp_path
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield harness, f"127.0.0.1:{server.server_port}/repo"
        server.shutdown()


def test_a_password_in_the_url_works_and_reaches_no_file_or_message(served, lane):
    harness, address = served
    harness.settings["url"] = f"http://reader:{QUOTED_PASSWORD}@{address}"
    changes = lane.sync(harness.connector())
    assert lane.contents == {"a.md": b"text"}
    assert "s3cr3t" not in repr((changes, lane, parse_settings("git", harness.settings)))
    assert not [path for path in harness.home.rglob("*") if path.is_file() and b"s3cr3t" in path.read_bytes()]
    harness.settings["url"] = f"http://reader:wr0ng@{address}"
    with pytest.raises(RefusedError, match="refused the credentials") as raised:
        lane.sync(harness.connector())
    assert "wr0ng" not in str(raised.value)


def test_a_token_from_the_secrets(served, lane):
    harness, address = served
    harness.settings |= {"url": f"http://{address}", "token_env": "DOCS_TOKEN"}
    with pytest.raises(UsageError, match="token_env"):
        lane.sync(harness.connector())
    harness.secrets["DOCS_TOKEN"] = PASSWORD
    lane.sync(harness.connector())
    assert lane.contents == {"a.md": b"text"}


@pytest.mark.parametrize(
    ("url", "bare", "login"),
    [
        ("https://token@example.com/r", "https://example.com/r", ("token", "")),
        ("HTTPS://me@corp:a@b#c@example.com/r", "HTTPS://example.com/r", ("me@corp", "a@b#c")),
        ("ssh://git:pw@example.com/r", "ssh://git@example.com/r", None),
        ("file:///srv/a:b@c", "file:///srv/a:b@c", None),
        ("git@example.com:r", "git@example.com:r", None),
    ],
)
def test_credentials_are_split_from_urls(url, bare, login):
    assert split_login(url) == (bare, login)
