import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkhead import Speech, SpeechError
from talkhead.data import load_table
from talkhead.speech.alphabets.alphabet import common, load_alphabet
from talkhead.speech.ipa import normalize, sounds

pytestmark = pytest.mark.filterwarnings("error")


def lab(labels):
    return "".join(f"{n / 10} {(n + 1) / 10} {x}\n" for n, x in enumerate(labels.split()))


def read(labels, **options):
    return Speech.parse(lab(labels).encode(), **options)


def ipa_of(speech):
    return unicodedata.normalize("NFC", " ".join(phone.ipa or "-" for phone in speech.phones))


@pytest.mark.parametrize(
    ("labels", "alphabet", "language", "ipa"),
    [
        ("AH0 B AH1 V ER0 spn", "arpabet", "en", "ə b ʌ v ɚ ?"),
        ("pau b iy ax dx el", "arpabet", "en", "- b i ə ɾ l̩"),
        ("h# b aa tcl t em epi", "timit", "en", "- b ɑ t̚ t m̩ -"),
        ("{B_TRANS} IVER k aen tq ah+1 VOCNOISE", "buckeye", "en", "- - k æ̃ ʔ ʌ -"),
        ("# m ou s t^ l! w @@r d", "unilex", "en", "- m əʊ s ɾ l̩ w ɜː d"),
        ("# dh e@ n au", "mrpa", "en", "- ð ɛə n aʊ"),
        ("ð ə t͡ʃ ˈaj ɫ ɹ", "ipa", "en", "ð ə tʃ aj ɫ ɹ"),
        ("p ã w̃ ʤ ĩ", "ipa", "pt-BR", "p ã w̃ dʒ ĩ"),
        ("m a˥˩ ʈ͡ʂʰ ǎ g o: <unk>", "ipa", "und", "m a ʈʂʰ a ɡ oː ?"),
        ("_ D @ r\\ AI t_S p_h { n=", "sampa", "en", "- ð ə ɹ ɑɪ tʃ pʰ æ n̩"),
        ("<p:> ? y: b 6 pf 9 C", "sampa", "und", "- ʔ yː b ɐ pf œ ç"),
        ("# E e S s u~ J X", "falabrasil", "pt-BR", "- ɛ e ʃ s ũ ɲ x"),
        ("_ b em j ee x y rr", "mbrola-br", "pt-BR", "- b ẽ ʒ ɛ ʃ j ʁ"),
        ("_ s en t w oo s2", "mbrola-br", "pt-BR", "- s ẽ t w ɔ s"),
        ("silB ky o: y a N cl f U silE", "romaji", "ja", "- kʲ oː j a ɴ ʔ ɸ u̥ -"),
        ("m a1 q u4 x ue2 sp1", "pinyin", "zh", "m a tɕʰ u ɕ ɥɛ -"),
        ("x ie x ie", "pinyin", "zh", "ɕ jɛ ɕ jɛ"),
        ("n i h ao", "pinyin", "zh", "n i x aʊ"),
        ("h ao3", "pinyin", "zh", "x aʊ"),
        ("b a4 b a5", "pinyin", "zh", "p a p a"),
        ("q ù n ǎr", "pinyin", "zh", "tɕʰ u n aɚ"),
        ("SP zh/sh zh/ir zh/z zh/i0 zh/y zh/En", "pinyin", "zh", "- ʂ ɨ ts ɨ j ɛn"),
        ("sil d e s U", "romaji", "ja", "- d e s u̥"),
        ("k o N b a N w a", "romaji", "ja", "k o ɴ b a ɴ w a"),
        ("pau f u j i pau", "romaji", "ja", "- ɸ u dʑ i -"),
        ("s u sh i", "romaji", "ja", "s u ɕ i"),
        ("a r i g a t o o g o z a i m a s u", "romaji", "ja", "a ɾ i ɡ a t o o ɡ o z a i m a s u"),
        ("l l a d i t a sil s o n o", "ipa", "und", "l l a d i t a - s o n o"),
        ("b U k s I N", "sampa", "und", "b ʊ k s ɪ ŋ"),
        ("p e SS e n O nn o", "sampa", "und", "p e ʃʃ e n ɔ nn o"),
        ("sil PP aa PP sil", "oculus", "und", "- p ɑ p -"),
        ("SS I kk SS", "oculus", "und", "s ɪ k s"),
        ("viseme_FF viseme_oh viseme_nn", "oculus", "und", "f o n"),
        ("rest MBP AI etc", "preston-blair", "und", "- m ɑ s"),
        ("h ə l ˈO b ˈI", "misaki", "en", "h ə l oʊ b aɪ"),
        ("p H { t H", "emu", "en", "p h æ t h"),
        ("p H i l 2", "sampa", "und", "p ɥ i l ø"),
        ("SP n i3 h ao3 zh ong1 AP", "pinyin", "zh", "- n i x aʊ ʈʂ ʊŋ -"),
    ],
)
def test_an_alphabet_is_told_from_the_whole_file(labels, alphabet, language, ipa):
    speech = read(labels)
    assert (speech.origin.alphabet, speech.language, ipa_of(speech)) == (alphabet, language, ipa)
    assert [phone.label for phone in speech.phones] == labels.split()


@pytest.mark.parametrize("name", sorted({*common("detected"), *common("cues")} - {"ipa"}))
def test_every_entry_of_a_table_is_normal_ipa(name):
    alphabet = load_alphabet(name)
    words = load_table(f"alphabets/{name}.yaml")["phones"].split()
    assert len(set(words[::2])) == len(words[1::2])
    for label, ipa in zip(words[::2], words[1::2], strict=True):
        assert ipa == "-" or sounds(f"a{ipa}"), label
        if not alphabet.spelled:
            assert alphabet.ipa(label) == normalize(ipa.strip("-")), label


def test_a_stray_label_is_named_and_moves_the_mouth():
    with pytest.warns(match=r"'PT' \(line 3\)"):
        assert ipa_of(read("R IH1 PT IY0")) == "ɹ ɪ ? i"
    with pytest.warns(match=r"'cough' \(line 2\)"):
        assert ipa_of(read("ɹ cough ɪ p")) == "ɹ ? ɪ p"


def test_a_stray_label_does_not_turn_visemes_into_sampa():
    with pytest.warns(match=r"oculus: 'x' \(line 3\)"):
        assert ipa_of(read("PP aa x DD I PP")) == "p ɑ ? t ɪ p"


def test_a_doubt_between_alphabets_is_told_unless_the_language_settles_it():
    with pytest.warns(match="could be ipa, where 'y'"):
        assert ipa_of(read("m a y o")) == "m a j o"
    assert ipa_of(read("m a y o", language="fi")) == "m a y o"
    assert ipa_of(read("j a", language="ja")) == "dʑ a"


def test_capitals_are_not_taken_for_sampa():
    assert ipa_of(read("M A S O N E")) == "m a s o n e"


def test_a_wrong_choice_of_alphabet_is_not_silent():
    with pytest.raises(SpeechError, match="seem to be ipa"):
        read("ð ə ʃ ɪ p", alphabet="arpabet")
    with pytest.warns(match="arpabet fits better"):
        read("dh ax sh ih p s ih ng k", alphabet="ipa")
    with pytest.raises(SpeechError, match="Choose from: arpabet"):
        read("a", alphabet="../faces/default/face")


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        ("bin blue at e seven again", "words"),
        ("a man is at it", "words"),
        ("ko n ni chi wa", "syllables"),
        ("ðə kæt sæt ɒn mæt", "words"),
        ("1 34 99 53 2 6", "numbers"),
        ("3 4 6 9 2", "numbers"),
    ],
)
def test_what_is_not_phones_is_refused(labels, kind):
    with pytest.raises(SpeechError, match=kind):
        read(labels)


def test_language_tags():
    assert read("a", language="PT_br").language == "pt-BR"
    with pytest.raises(SpeechError, match="not a language tag"):
        read("a", language="../x")


def test_features():
    (affricate,) = sounds("t͡ʃʷ")
    assert (affricate.place, affricate.manner, affricate.rounded) == (
        "postalveolar",
        "affricate",
        True,
    )
    assert [(v.height, v.rounded, v.nasal) for v in sounds("ɐ̃ʊ̯")] == [
        (5, False, True),
        (1, True, False),
    ]
    assert sounds("ç")[0].place == "palatal"
    assert sounds("mm") == sounds("mː")
    assert sounds("") == sounds("?") == sounds("A") == ()


def test_every_letter_of_unicodes_ipa_block_in_use_has_features():
    obsolete = "ɼʆʓʚʞʩʪʫʬʭ"
    assert [c for c in map(chr, range(0x250, 0x2B0)) if not sounds(c)] == list(obsolete)


@given(st.text("aeɐõçgʃʧt͡ˈ1ː̃ʰ"))
def test_normal_form_makes_no_difference(text):
    assert normalize(unicodedata.normalize("NFC", text)) == normalize(normalize(text))


@given(
    st.lists(
        st.sampled_from(["ɐ̃", "õ", "ç", "ð", "ɛ", "ʃ", "w̃", "χ", "ˈa"]), min_size=1, max_size=4
    )
)
def test_a_short_file_in_utf_8_is_never_decoded_as_something_else(labels):
    assert [phone.label for phone in read(" ".join(labels)).phones] == labels
