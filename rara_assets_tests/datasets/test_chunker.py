import random
import re
from itertools import pairwise

import pytest

from rara_assets.contracts.errors import UsageError
from rara_assets.datasets.chunker import Chunker


def pieces(text, **settings):
    return [(text[chunk.start : chunk.end], chunk.heading_path) for chunk in Chunker(**settings).split(text)]


def random_body(draw):
    def words(most):
        return " ".join(
            draw.choices(["a", "word.", "한국어", "😀", "x" * 30, "a|b"], k=draw.randint(1, most))
        )

    makers = [
        lambda: words(80),
        lambda: "\n".join(words(8) for _ in range(draw.randint(1, 9))),
        lambda: "\n".join(f"| {words(6)} | 1 |" for _ in range(draw.randint(1, 12))),
        lambda: f"```\n# {words(5)}\n\n\n{words(5)}\n```",
        lambda: "y" * draw.randint(1, 400),
    ]
    return "\n\n".join(draw.choice(makers)() for _ in range(draw.randint(1, 4)))


def document(bodies):
    return "".join(f"{'#' * (1 + number % 3)} S{number}\n\n{body}\n\n" for number, body in enumerate(bodies))


def test_chunks_follow_headings_but_not_comments_in_code():
    text = "intro\n\n# A\n\n## B ##\n\nb\n~~~\n# no\n```\n~~~\n\n## C#\nc\n#tag\n# D\nd\n\n# Last\n"
    assert pieces(text) == [
        ("intro", ()),
        ("# A\n\n## B ##\n\nb\n~~~\n# no\n```\n~~~", ("A", "B")),
        ("## C#\nc\n#tag", ("A", "C#")),
        ("# D\nd\n\n# Last", ("D",)),
    ]


def test_blank_text_has_no_chunks_and_a_lone_heading_has_one():
    assert pieces("") == pieces(" \n") == []
    assert pieces("# A\n") == [("# A", ("A",))]


@pytest.mark.parametrize("unit", ["characters", "tokens"])
def test_no_chunk_is_a_heading_alone_or_a_scrap(unit):
    for words in range(15, 130):
        found = pieces("# Title\n\n" + "word " * words, size=100, unit=unit)
        assert min(len(text) for text, _ in found) >= 20, words


def test_overlap_repeats_whole_words():
    text = " ".join(f"w{number:02}" for number in range(20))
    assert [piece for piece, _ in pieces(text, size=32, overlap=9)][:2] == [text[:31], text[24:55]]


def test_tokens_are_counted_not_guessed():
    assert len(pieces("word " * 100, size=100, unit="tokens")) == 1
    assert len(pieces("word " * 101, size=100, unit="tokens")) == 2
    assert len(pieces("internationalization " * 50, size=100, unit="tokens")) == 1
    assert len(pieces("7 " * 100, size=100, unit="tokens")) > 1


@pytest.mark.parametrize(
    "settings", [{"size": 0}, {"overlap": -1}, {"size": 5, "overlap": 5}, {"unit": "token"}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(UsageError):
        Chunker(**settings)


@pytest.mark.parametrize(("unit", "cases"), [("characters", 300), ("tokens", 25)])
def test_random_documents(unit, cases):
    from semantic_text_splitter import TextSplitter

    draw = random.Random(unit)
    for _ in range(cases):
        size = draw.choice([1, 7, 60, 200, 500] if unit == "characters" else [20, 100])
        chunker = Chunker(size, draw.choice([0, size // 4, size // 2]), unit)
        measure = (
            TextSplitter(size) if unit == "characters" else TextSplitter.from_tiktoken_model("gpt-4", size)
        )
        bodies = [random_body(draw) for _ in range(draw.randint(1, 4))]
        text = document(bodies)
        chunks = chunker.split(text)

        covered = {position for chunk in chunks for position in range(chunk.start, chunk.end)}
        assert all(character.isspace() or position in covered for position, character in enumerate(text))
        for before, after in pairwise(chunks):
            assert before.start < after.start and before.end < after.end
            assert chunker.overlap or before.end <= after.start
        rows = [row.span() for row in re.finditer(r"^\|.*", text, re.M)]
        for start, end, _ in chunks:
            piece = text[start:end]
            assert piece and piece == piece.strip()
            assert not any(left < edge < right for left, right in rows for edge in (start, end))
            if not re.fullmatch(r"(#+ S\d\n\n)?\|.*", piece):
                assert len(piece) <= size if unit == "characters" else len(measure.chunks(piece)) == 1

        edited = draw.randrange(len(bodies))
        bodies[edited] = random_body(draw)
        kept = [
            [(t[start:end], path) for start, end, path in chunker.split(t) if path[-1] != f"S{edited}"]
            for t in (text, document(bodies))
        ]
        assert kept[0] == kept[1]
