"""Taking Markdown, directions and terminal escapes out of a text, while it is still arriving.

Parsers of Markdown need whole paragraphs, and a reply must be spoken from its first clause. This
reads a character at a time, and looks ahead only while a mark is in doubt.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from talkhead.speech import directions
from talkhead.speech.directions import Allowance, Directions

_BLANK_LINE = "\n\n"
# Signed addresses run to a thousand characters or so.
_MAX_LOOKAHEAD = 2500
# Control characters are commands to espeak-ng. Lone surrogates cannot be encoded.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
SPACED = r"[^\W_\u3040-\u9fff\uac00-\ud7af]"
"""The pattern of a letter or digit, in a script that puts spaces between its words."""


class Markup(NamedTuple):
    """What is not said as it is written, or directs the face. A tag has no text."""

    written: str = ""
    said: str = ""
    directions: Directions = ()


class _Form(NamedTuple):
    """How a mark is written, and how its unfinished beginnings are."""

    whole: re.Pattern[str]
    unfinished: re.Pattern[str]


def _form(whole: str, unfinished: str) -> _Form:
    return _Form(re.compile(whole), re.compile(unfinished))


_INDENT = _form(r"[ >]*(?: |(?<=>)(?![=\d]))", "[ >]*")
_FENCE = _form(r"(?:`{3,}|~{3,}) *[\w+#.-]* *(?:\n|\Z)", r"[`~]{0,2}|[`~]{3,} *[\w+#.-]* *")
_RULE = _form(r"[-*_=|:][-*_=|: ]{2,}(?:\n|\Z)", "[-*_=|: ]*")
_ADDRESS_LINE = _form(r"\[[^]\n]+\]: *<?https?:.*", r"\[[^]\n]{0,40}(?:\](?::.*)?)?")
_ITEM = _form(
    r"#{1,6} +|(?!\+ +\d)[-*+•] +(?:\[[ xX]\] )?|(?=\d{1,3}[.)] |\|)",
    r"#{0,6}|[-*+•](?: +(?:\[(?:[ xX]\]?)?)?)?|\d{1,3}[.)]?",
)
_LABEL = r"(?:[^][\n]|\[[^][\n]*\]){0,300}+"
_TARGET = r"(?:[^()\n]|\([^()\n]*\))*+"
_LINK = _form(
    rf"\[\^\w+\]:?|!?\[({_LABEL})\](?:\({_TARGET}\)|\[(?!\d+\])[\w -]*\])",
    rf"!|!?\[{_LABEL}(?:\[[^][\n]*|\](?:\({_TARGET}(?:\([^()\n]*)?|\[[\w -]*)?)?",
)
_BRACKETED = _form(r"\[([^][\n]{1,200})\](?!\()", r"\[[^][\n]{0,200}\]?")
_ASIDE_START = _form(r"[*_(]([^\W_]+)", r"[*_(][^\W_]{0,20}")
# The last group is what goes on after it.
_ASIDE = _form(
    r"(?:\*([^*\n]+)\*|_([^_\n]+)_|\((\w+(?: \w+)?)\))(?= ?(.?))",
    r"\*[^*\n]{0,100}(\* ?)?|_[^_\n]{0,100}(_ ?)?|\([\w ]{0,40}",
)
_ATTRIBUTE = r"""\s+([\w:.-]++)\s*=\s*("[^"]*"|'[^']*'|[\w.%+-]++)"""
# An address, a comment or a model's <|token|>, or a name with attributes.
_TAG = _form(
    r"<(?:(?P<address>https?://[^\s>]+)|[?!|][^<>]+|"
    rf"(?P<name>/?[A-Za-z][\w:.-]*)(?:{_ATTRIBUTE})*\s*/?)>",
    rf"""<(?:https?:[^\s>]*|[?!|][^<>]{{0,200}}|/?(?:[A-Za-z][\w:.-]*+(?:{_ATTRIBUTE})*+"""
    r"""\s*(?:[\w:.-]+\s*(?:=\s*(?:"[^"]*|'[^']*)?)?|/)?)?)""",
)
_ALIASED = _form(r"<[^>]*>([^<]{1,200})</sub>", r"<[^>]*>[^<]{0,200}(</?s?u?b?)?")
_ENTITY = _form(r"&#?\w{2,8};", r"&#?\w{0,8}")
_ESCAPE = _form(r"\\([][*_`#~|<>()!.+\n\u2600-\u27bf\U0001f000-\U0001faff-])", r"\\")
_CODE = _form(r"(`+)([^`\n]+)\1", r"`+[^`\n]{0,200}|(``+)[^`\n]+(?!\1)`+")
_RUN = _form(r"(\*+|_+|~+)(?s:(.?))", r"\*+|_+|~+")
_PAIR = _form(
    rf"([*_]+)[^*\n]{{1,200}}?(?<![\s_])\1(?!{SPACED})",
    rf"([*_]+)(?:(?!(?<=\S)\1(?!{SPACED}).)[^\n]){{0,200}}",
)
_STRONG_SYLLABLES = _form(r"\*\*[^\W\d]+\*\*", r"\*\*[^\W\d]*\*?")
# ECMA-48's control sequences, its strings, such as a window's title, and its other escapes.
_TERMINAL = _form(
    r"\x1b(?:\[([0-?]*)[ -/]*([@-~])|[]P_^X][^\a\x1b]*(?:\a|\x1b\\)|[ -/]*[0-~])",
    r"\x1b(?:\[[0-?]*[ -/]*|[]P_^X][^\a\x1b\n]*\x1b?|[ -/]*)",
)


def plain(characters: Iterable[str]) -> Iterator[str | Markup]:
    """Give a text's characters less its marks. Blank lines set off headings, items and cells."""
    reader = PlainText()
    yield from reader.feed(characters)
    yield from reader.finish()


class _InDoubt(Exception):
    """What comes next may be a mark, and only more text can tell."""


class _Terminal:
    """Drops what a program writes to steer a terminal."""

    def __init__(self) -> None:
        self._escape = ""
        self._word_length = self._repeated = 0

    def text_of(self, character: str) -> str:
        if self._escape or character == "\x1b":
            self._escape += character
            if _TERMINAL.unfinished.fullmatch(self._escape) and len(self._escape) < _MAX_LOOKAHEAD:
                return ""
            escape, self._escape = _TERMINAL.whole.fullmatch(self._escape), ""
            # To wrap a line, a program steps back over half a word and writes it again.
            if escape and escape.group(1, 2) == (str(self._word_length), "D"):
                self._repeated = self._word_length
            if escape:
                return ""
        if self._repeated:
            self._repeated -= not character.isspace()
            return ""
        self._word_length = 0 if character.isspace() else self._word_length + 1
        return " " if _CONTROLS.match(character) else character


class PlainText:
    """Does the work of `plain` on pieces as they come. A step in doubt is tried again later."""

    def __init__(self) -> None:
        self._terminal, self._allowance = _Terminal(), Allowance()
        self._ahead, self._before = "", "\n"
        self._is_over = self._in_line = self._in_fence = self._stands_alone = self._is_row = False
        self._emphases: set[str] = set()

    def feed(self, characters: Iterable[str]) -> Iterator[str | Markup]:
        """Give all that is now sure."""
        for character in characters:
            self._ahead += self._terminal.text_of(character)
            yield from self._read()

    def finish(self) -> list[str | Markup]:
        """Give the rest, now that the text has ended."""
        self._is_over = True
        return self._read()

    def _read(self) -> list[str | Markup]:
        read: list[str | Markup] = []
        with suppress(_InDoubt):
            while self._ahead:
                for part in [self._part_of_line()] if self._in_line else self._line_start():
                    read += part if isinstance(part, str) else [part]
        return read

    def _line_start(self) -> list[str | Markup]:
        self._before = "\n"
        self._take(_INDENT)
        if self._take(_FENCE):
            self._in_fence = not self._in_fence
            return [_BLANK_LINE]
        if self._take(_RULE) or self._take(_ADDRESS_LINE):
            return [_BLANK_LINE]
        item = None if self._in_fence else self._take(_ITEM)
        self._in_line, self._stands_alone = True, self._in_fence or bool(item)
        self._is_row = not self._in_fence and self._ahead.startswith("|")
        if self._stands_alone or self._ahead.startswith("\n"):
            self._emphases.clear()
        if item and item[0].startswith("-"):
            # It may open a line of dialogue, so captions keep it.
            return [_BLANK_LINE, Markup("-"), " "]
        return [_BLANK_LINE] if self._stands_alone else []

    def _part_of_line(self) -> str | Markup:
        if self._ahead[0] == "\n":
            self._advance(1)
            self._in_line = False
            return _BLANK_LINE if self._stands_alone else "\n"
        if self._in_fence and self._ahead[0] == "`" and self._take(_FENCE):
            self._in_fence = self._in_line = False
            return _BLANK_LINE
        part = None if self._in_fence or self._ahead[0].isalnum() else self._mark()
        if part is None:
            part = self._advance(1)
        return _BLANK_LINE if self._is_row and part == "|" else part

    def _mark(self) -> str | Markup | None:
        """Take the mark that comes next, if one does, and give what stands for it."""
        first, in_word = self._ahead[0], bool(re.match(SPACED, self._before[-1]))
        if first == "[" and (found := self._look(_BRACKETED)):
            if (meant := directions.in_brackets(found[1])) is not None:
                return self._directing(found, meant)
        elif first in "*_(" and not in_word and (aside := self._aside()):
            return aside
        if first in "*_~":
            return self._emphasis(in_word)
        if first in "![" and (link := self._look(_LINK)):
            # These are "Look![here](address)" and "table[row][column]".
            if in_word and (first == "!" or (link[1] and link[0].endswith("]"))):
                return None
            self._ahead = (link[1] or "") + self._ahead[link.end() :]
            return ""
        if first == "`" and (code := self._take(_CODE)):
            return code[2]
        if first == "\\" and (escape := self._take(_ESCAPE)):
            return escape[1]
        if first == "<" and (tag := self._look(_TAG)):
            return self._tag(tag, in_word)
        if first == "&" and (entity := self._take(_ENTITY)):
            return _unescape(entity[0])
        if first > "\u2600" and (meant := directions.of_emoji(first)):
            return Markup(self._advance(1), first, meant)
        return None

    def _aside(self) -> Markup | None:
        start = self._look(_ASIDE_START)
        if not (start and directions.may_begin_aside(start[1]) and (found := self._look(_ASIDE))):
            return None
        starred, bracketed, after = found[1] or found[2], found[3], found[4]
        goes_on = self._before[0].isalnum() and (after.islower() or after in list(",.;:!?"))
        # One word within a sentence is stressed, as in "The Mona Lisa *smiles* at you".
        if starred and " " not in starred and goes_on:
            return None
        meant = directions.in_aside(starred or bracketed)
        return None if meant is None else self._directing(found, meant)

    def _tag(self, tag: re.Match[str], in_word: bool) -> str | Markup | None:
        name = (tag["name"] or "").lower()
        attributes = {k: _unescape(v.strip("\"'")) for k, v in re.findall(_ATTRIBUTE, tag[0])}
        if name == "sub" and "alias" in attributes and (aliased := self._take(_ALIASED)):
            written, said = _unescape(aliased[1]), attributes["alias"][:200]
            return Markup(" ".join(written.split()), " ".join(said.split()))
        if tag["address"] or directions.is_listed(name.lstrip("/"), "inline tags"):
            self._advance(tag.end())
            return tag["address"] or ""
        if directions.is_listed(name.lstrip("/"), "block tags"):
            self._advance(tag.end())
            return _BLANK_LINE
        # "Press <Enter>" and "vector<int>" are ordinary text.
        if re.fullmatch(r"<\w+>", tag[0]) and name != "br" and (in_word or tag["name"] != name):
            return None
        return self._directing(tag, () if "/" in name else directions.of_tag(name, attributes))

    def _directing(self, found: re.Match[str], meant: Directions) -> Markup:
        self._advance(found.end())
        return Markup(directions=tuple(filter(self._allowance.grants, meant)))

    def _emphasis(self, in_word: bool) -> str:
        found = self._look(_RUN)
        assert found
        run, after = found.groups()
        sign, ends_word = run[0], not re.match(SPACED, after)
        is_strong = run in ("**", "***", "~~")
        may_close = not self._before[-1].isspace() and (ends_word or is_strong)
        may_open = bool(after.strip()) and (is_strong or after not in ",.;:!?)")
        if may_close and (run in self._emphases or (run == "***" and self._emphases)):
            self._emphases -= {run, "*", "**"} if run == "***" else {run}
        elif may_open and self._opens(run, after, in_word, is_strong):
            self._emphases |= {run, "*", "**"} if run == "***" else {run}
        elif not (may_close and is_strong and ends_word and sign in "".join(self._emphases)):
            return self._advance(len(run))
        self._ahead = self._ahead[len(run) :]
        return ""

    def _opens(self, run: str, after: str, in_word: bool, is_strong: bool) -> bool:
        if is_strong:
            # Within a word, they may be a power, or stand for letters that are too rude to write.
            return not in_word or self._look(_STRONG_SYLLABLES) is not None
        if in_word or run[0] == "~" or len(run) > 3:
            return False
        # "*69" and "_name" are no emphasis unless another such mark closes them.
        return (run == "*" and after.isalpha()) or self._look(_PAIR) is not None

    def _look(self, form: _Form) -> re.Match[str] | None:
        is_open = not self._is_over and len(self._ahead) < _MAX_LOOKAHEAD
        if is_open and form.unfinished.fullmatch(self._ahead):
            raise _InDoubt
        return form.whole.match(self._ahead)

    def _take(self, form: _Form) -> re.Match[str] | None:
        if found := self._look(form):
            self._advance(found.end())
        return found

    def _advance(self, count: int) -> str:
        taken, self._ahead = self._ahead[:count], self._ahead[count:]
        self._before = (self._before + taken)[-2:]
        return taken


def _unescape(text: str) -> str:
    # Its table takes half a megabyte, and most text has no entity.
    from html import unescape

    return unescape(text)
