from datetime import date

import pytest

from rara_assets.contracts.errors import UsageError
from rara_assets.home import Home

CLEAN = '# Zürich desk\n[finra]\nstart = 2026-01-02\nbase_url = "http://127.0.0.1:9"\n'


def settings_of(folder, content):
    (folder / "rara.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Home(folder).settings


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "  \n\n\t"),
        CLEAN.replace("2026-01-02", '"2026-01-02"'),
    ],
    ids=["crlf", "cr", "bom", "utf-16", "cp1252", "blank-rows", "quoted-date"],
)
def test_settings_as_people_save_them(tmp_path, content):
    finra = settings_of(tmp_path, content).providers["finra"]
    assert (finra.start, finra.base_url) == (date(2026, 1, 2), "http://127.0.0.1:9")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[FINRA]", "Did you mean 'finra'"),
        ("[finra]\nstrat = 2026-01-02", "Did you mean 'start'"),
        ("[finra]\nstart = 01/02/2026", "line 2.*2026-01-31"),
        ('[finra]\nstart = "01/02/2026"', "start = '01/02/2026'.*2026-01-31"),
        ("[finra]\nstart = 2026", "2026-01-31"),
        ("[finra]\nbase_url = \u201chttp://x\u201d", "straight quotes"),
        ('[finra]\nbase_url = "C:\\Users"', "single quotes"),
        ('[finra]\nbase_url = "http://x/equity"', "only a scheme and a host"),
        ('[finra]\nbase_url = "http://me:hunter22@x"', "only a scheme and a host"),
        ("[finra]\nrequests_per_second = 0", "requests_per_second"),
        ('[finra]\nfacilities = ["FNSQQ"]', "Did you mean 'FNSQ'"),
        ("finra = true", r"Write \[finra\]"),
        ("[finra]\nstart = " + "[" * 5000, "nests too deeply"),
    ],
    ids=range(13),
)
def test_a_mistake_is_named(tmp_path, content, message):
    with pytest.raises(UsageError, match=message) as raised:
        settings_of(tmp_path, content)
    assert "hunter22" not in str(raised.value)


def test_the_environment_wins_over_an_env_file_saved_on_windows(tmp_path, monkeypatch):
    (tmp_path / ".env").write_bytes("FIRST_KEY=a$b \r\nSECOND_KEY='b'\r\n".encode("utf-8-sig"))
    monkeypatch.setenv("SECOND_KEY", "c")
    secrets = Home(tmp_path).secrets
    assert (secrets["FIRST_KEY"], secrets["SECOND_KEY"]) == ("a$b", "c")
