import re
from pathlib import Path

import pytest

from bench.perception.design import HERE, read_design
from bench.perception.stimuli import scored_stimuli
from bench.perception.utterances import synthesised
from talkhead import TalkheadError

VISEMES, CLEAR = read_design(Path("visemes.yaml")), read_design(Path("clear.yaml"))


def said(design, talker, word):
    return [phone.ipa for phone in synthesised(design, talker, word).speech.phones if phone.ipa]


def test_the_27_words_have_the_papers_phones(need):
    need("espeak-ng")
    wanted = [
        [*"ɛlɐfalɐ", consonant, vowel, consonant, reduced]
        for vowel, reduced in ("iɪ", "aɐ", "uʊ")
        for consonant in "pftslʃʎkɣ"
    ]
    assert [said(VISEMES, VISEMES.talkers[0], word) for word in VISEMES.words] == wanted


def test_the_six_words_have_the_papers_vowels(need):
    need("espeak-ng")
    words = ("keyed", "kid", "cod", "cud", "cooed", "could")
    for talker in CLEAR.talkers:
        vowels = {word: said(CLEAR, talker, word)[1][0] for word in CLEAR.words}
        assert vowels == dict(zip(words, "iɪɑʌuʊ", strict=True))


def test_the_designs_have_the_papers_trials():
    assert len(scored_stimuli(VISEMES)) == 324
    assert len(scored_stimuli(VISEMES.showing_only(["nothing", "face"]))) == 243
    assert (VISEMES.snr_db, len(VISEMES.words) + VISEMES.answers.none) == ([-12, -18, -24], 28)
    assert len(scored_stimuli(CLEAR.showing_only(["recording", "clear recording"]))) == 5 * 24
    assert len(scored_stimuli(CLEAR.showing_only(["face"]))) == 4 * 24


@pytest.mark.parametrize("design", [VISEMES, CLEAR], ids=["visemes", "clear"])
def test_every_figure_of_a_paper_belongs_to_the_design(design):
    names = {condition.name for condition in design.conditions}
    pairs = {(each.better, each.than) for each in design.comparisons}
    for figure in design.paper.figures:
        assert set(figure.conditions) <= names
        assert figure.group in ("all", *design.groups)
        assert not figure.than or {(name, figure.than) for name in figure.conditions} <= pairs


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("snr_db: [-12, -18, -24]", "snr: [-12]", "snr is not one of its fields"),
        ("snr_db: [-12, -18, -24]", "snr_db: [-12, .nan]", "snr_db 2: must be a number"),
        ("snr_db: [-12, -18, -24]", "snr_db: [-12, -12.0]", "-12 is there twice"),
        ("snr_db: [-12, -18, -24]", "", "sound alone needs sound"),
        ("language: pt-BR", "", "language is missing"),
        ("language: pt-BR", "language: [", "line"),
        ("pipi:", "no:", "must be text (try quotes)"),
        ("pipi:", "../pipi:", "must be one word"),
        ("visemes: simple}", "clear: 1, lengthen: true}", "would change the sound"),
        ("show: nothing", "show: sound", "parts 1: conditions 1: show: must be one of"),
        ("name: real talker", "name: sound alone", "sound alone is there twice"),
        ("better: real talker", "better: reel talker", "reel talker is not one of"),
        ("  instructions:", "  instruction:", "instruction is not one of"),
    ],
)
def test_a_bad_design_is_refused_with_its_cause(tmp_path, old, new, message):
    path = tmp_path / "mine.yaml"
    path.write_text((HERE / "visemes.yaml").read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(TalkheadError, match=f"mine.yaml.*{re.escape(message)}"):
        read_design(path)
