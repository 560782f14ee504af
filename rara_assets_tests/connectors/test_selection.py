import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rara_assets.connectors import Selection, TreeSettings
from rara_assets.connectors.selection import key_of

PATHS = ["a.md", "B.PDF", "drafts/c.md", "drafts/keep.md", "x/drafts/d.md", ".env", ".git/config", "~$e.docx"]


@pytest.mark.parametrize(
    ("table", "taken"),
    [
        ({}, PATHS[:5]),
        ({"include": "*.pdf"}, ["B.PDF"]),
        ({"include": ("*",)}, PATHS[:5]),
        ({"include": ("x",)}, ["x/drafts/d.md"]),
        ({"include": ("**/*.md",), "exclude": ("Drafts/",)}, ["a.md"]),
        ({"exclude": ("./drafts",)}, ["a.md", "B.PDF", "x/drafts/d.md"]),
        ({"exclude": ("drafts/*", "!drafts/keep.md")}, ["a.md", "B.PDF", "drafts/keep.md", "x/drafts/d.md"]),
        ({"exclude": ("drafts/**", "!drafts/keep.md")}, ["a.md", "B.PDF", "drafts/keep.md", "x/drafts/d.md"]),
        ({"hidden": True}, [*PATHS[:6], "~$e.docx"]),
    ],
)
def test_patterns(table, taken):
    assert list(filter(Selection(TreeSettings(**table)).takes, PATHS)) == taken


names = st.lists(st.sampled_from([b"\\", b"x", b"ff", b"5c", b"\xff", "é".encode()]), max_size=6).map(
    b"".join
)


@settings(derandomize=True, database=None, deadline=None)
@given(names)
def test_a_key_is_valid_text_from_which_the_name_can_be_read_back(name):
    key = key_of(name.decode(errors="surrogateescape")).encode()
    assert re.sub(rb"\\x(..)", lambda match: bytes.fromhex(match[1].decode()), key) == name
