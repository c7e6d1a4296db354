from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkhead.errors import SpeechError
from talkhead.speech.text import MAX_CHARACTERS, MAX_SENTENCE, check_text, sentences


def cut(text):
    return ["".join(sentence.parts).strip() for sentence in sentences(text)]


def captions(text):
    return [word for sentence in sentences(text) for word in sentence.words]


@pytest.mark.parametrize(
    "parts",
    [
        ["Hello there.", "How are you?", '"Fine!"', "Good"],
        ["Ask Dr. Smith, or J. Doe.", "It costs 3.50, e.g. in town."],
        ["你好。", "再见！"],
    ],
)
def test_sentences(parts):
    assert cut(" ".join(parts)) == parts


def test_only_a_blank_line_ends_a_sentence():
    text = check_text("A title\r\n\r\nand a wrapped\r\nline")
    assert cut(text) == ["A title", "and a wrapped line"]


def test_a_long_sentence_is_cut_at_a_comma():
    first = "one two " * 8 + "three,"
    assert cut(f"{first} {'four five ' * 30}")[0] == first


@given(st.lists(st.sampled_from(["a", "Word", ". ", ", ", " ", "\n", "7", "x" * 150]), max_size=60))
def test_no_letter_is_lost_and_no_piece_is_long(parts):
    text = "a" + "".join(parts)
    pieces = cut(text)
    assert all(0 < len(piece) <= MAX_SENTENCE for piece in pieces)
    assert [c for c in "".join(pieces) if c.isalnum()] == [c for c in text if c.isalnum()]


@pytest.mark.parametrize(
    "words",
    [
        "Well -|it's|5%,|你|好。",
        "Bonjour !|Ça|va ?|« Oui ! »|dit-il.",
        "Press|#|or|*|now,|or|dial|*69|or|*123*4#",
        "2|*|3,|2*3*4,|2**3,|C#,|snake_case_name,|_private,|a[i][j]|[1][2],|x|<|y,|~5",
        "Hi 😀|see|https://a.org/b_c_d?e=*",
    ],
)
def test_words_stay_as_they_are_written(words):
    text = words.replace("|", " ")
    assert captions(text) == words.split("|")


@pytest.mark.parametrize(
    ("markdown", "read"),
    [
        (
            "*a* **b** ***c*** _d_ __e__ ~~f~~ **g *h*** *3 i*, **J:**k",
            ["a b c d e f g h 3 i, J:k"],
        ),
        ("**.NET** un**tru**e f**k\n```\na```\n*b*", [".NET untrue f**k", "a", "b"]),
        ("これは**大事**です", ["これは大事です"]),
        ("`a*b` ``c`` \\*d &amp; <b>e</b><br>f", ["a*b c *d & e f"]),
        ('[a **b**](http://c.d/e_(f) "g") ![h](i.png) [j][k][^1]', ["a b h j"]),
        ("[![a](b.png)](c) <https://d.org/e>\n\n[k]: https://l.org", ["a d.org"]),
        (
            "# A\nb\n- c\n  * [x] d\n1. e\n> f\n\n---\ng\n===",
            ["A", "b", "c", "d", "1. e", "f", "g"],
        ),
        ("a:\n```python\nx = _y_\n```\nb\n~~~", ["a:", "x = _y_", "b"]),
        ("| a | b |\n|---|:-:|\n| 1 | 2 |", ["a", "b", "1", "2"]),
        (f"[a](https://b.org/{'c' * 900}) https://d.org/{'e' * 900} f", ["a", "d.org", "f"]),
    ],
    ids=range(10),
)
def test_markdown_is_not_read_out(markdown, read):
    assert cut(markdown) == read


FRAGMENTS = [*"*_`[]()!#|<>\\\n -.,«»。你😀7", "**", "```", "](", ". ", "word", " Next", "x" * 120]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=60), st.integers(1, 9))
def test_pieces_give_the_words_of_the_whole(fragments, size):
    text = "".join(fragments)
    assert captions(text[at : at + size] for at in range(0, len(text), size)) == captions(text)


@pytest.mark.parametrize(
    "first",
    ["Sure, ", "**Hello there!** ", "*Well, ", "Bonjour ! ", "你好，", "## Title\n", "It is 42.\n"],
)
def test_a_stream_gives_its_first_clause_without_waiting(first):
    def pieces():
        yield first
        pytest.fail("It waited for more.")

    assert next(sentences(pieces())).words


@pytest.mark.parametrize("piece", ["word ", "x", "[a ", "[a](b", "_a ", "`a ", "你", "« a. ", "<a"])
def test_an_endless_stream_is_not_held(piece):
    taken = count()
    assert len(list(islice(sentences(piece for _ in taken), 5))) == 5
    assert next(taken) < 3000


@pytest.mark.parametrize(
    "text", ["", " \n", "...", "\0", None, b"hi", "a" * (MAX_CHARACTERS + 1)], ids=range(7)
)
def test_what_cannot_be_said_is_refused(text):
    with pytest.raises(SpeechError):
        check_text(text)


@pytest.mark.parametrize(
    "text",
    [
        "The \x1b[1;32mbig\x1b[0m museum\x1b[?25h \x1b(B\x1b7opens",
        "\x1b]0;a title\x07The \x1b]8;;https://a.org\x1b\\big\x1b]8;;\x1b\\ museum opens\x1b[",
        "The big muse\x1b[4D\x1b[K\nmuseum\x1b[1000D \x1b[K\nopens",
    ],
)
def test_terminal_escapes_are_never_words(text):
    assert captions(text) == captions(list(text)) == ["The", "big", "museum", "opens"]
