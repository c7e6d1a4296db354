"""Prices, times and years, and the user's own words."""

import csv

import pytest

from talkhead import Listener, Speech, SpeechError, TalkheadWarning, speak
from talkhead.speech.reading import Pronunciations, readable
from talkhead.speech.retime import REST_SECONDS, at_rest
from talkhead.speech.text import sentences

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True, scope="module")
def _espeak(need):
    need("espeak-ng")


def read(text, language="en", pronounce=None):
    own = Pronunciations(pronounce)
    return " ".join("".join(readable(own.applied(s.parts), language)) for s in sentences(text))


def phones(speech, word=None):
    start, end, _ = (0, speech.duration, "") if word is None else speech.words[word]
    return " ".join(
        phone.ipa for phone in speech.phones if phone.ipa and start <= phone.start < end
    )


ENGLISH = """
$14.50. | 14 dollars 50.
$1, $1.00 or £1.20 | 1 dollar, 1 dollar or 1 pound 20
$5.05 $0.99 £0.01 | 5 dollars and 5 cents 99 cents 1 penny
€1,200 and 30 € | 1,200 euros and 30 euros
$2.5 million, $40k | 2.5 million dollars, 40 thousand dollars
$5-$10 | 5 to 10 dollars
a $5 ticket for $1999 | a 5 dollar ticket for 1999 dollars
at 7:00, 07:05 or 7:30pm | at 7 o'clock, 7 oh 5 or 7 30 pm
7:00 a.m. and 12:00 | 7 a.m. and 12 o'clock
9:00-17:00, 0:00 | 9 o'clock to 17 hundred, midnight
in 1820 sailors left | in 18 20 sailors left
1900, 1905, 2005 and 2021. | 19 hundred, 19 oh 5, 2005 and 20 21.
1914–1918 was | 19 14 to 19 18 was
the 1960s, the 1800s | the 19 sixties, the 18 hundreds
1820 coins, 1500 km, 1,820, 3.1820, 18200, 1820%, 1:02:03, 3:1, 25:00, A1820, $PATH |
"""
PORTUGUESE = """
R$ 14,50. | 14 reais e 50 centavos.
R$1,00, R$ 0,05 ou R$ 2,01 | 1 real, 5 centavos ou 2 reais e 1 centavo
R$ 1.500,00 e 3,20 € | 1.500 reais e 3 euros e 20 cêntimos
US$ 2,5 milhões, R$ 5 mil, R$ 1.000.000 | 2,5 milhões de dólares, 5 mil reais, 1.000.000 de reais
às 7:00, 1h, 22h00 ou 14h30 | às 7 horas, uma hora, vinte e duas horas ou 14 e 30
02:05, 10:00h, 9h15min, 2 horas | duas e 5, 10 horas, 9 e 15, duas horas
9h-17h, 1914-1918 | 9 horas às 17 horas, 1914 a 1918
em 1820, 80 km/h, 3,5, 1:02:03 |
"""


@pytest.mark.parametrize(
    ("language", "row"),
    [("en-GB", row) for row in ENGLISH.strip().splitlines()]
    + [("pt-BR", row) for row in PORTUGUESE.strip().splitlines()],
)
def test_numbers_are_read_as_people_say_them(language, row):
    written, said = map(str.strip, row.split("|"))
    assert read(written, language) == (said or written)


@pytest.mark.parametrize(
    ("voice", "written", "said"),
    [
        ("en-us", "It is $14.50 at 7:00.", "It is fourteen dollars fifty at seven o'clock."),
        ("pt-br", "São R$ 2,50 às 2h.", "São 2 reais e 50 centavos às duas horas."),
        ("zh", "在2021年", "在二零二一年"),
    ],
)
def test_captions_stay_as_written_and_each_word_has_its_time(voice, written, said):
    speech = Speech.from_text(written, f"espeak:{voice}")
    assert phones(speech) == phones(Speech.from_text(said, f"espeak:{voice}"))
    assert "".join(word.text for word in speech.words) == written.replace(" ", "")
    assert all(word.end > word.start for word in speech.words)


def test_latin_words_in_chinese_are_english_unless_they_are_pinyin():
    speech = Speech.from_text("一台iPhone。", "espeak:zh")
    assert (phones(speech, 2), speech.language) == ("aɪ f oʊ n", "cmn")
    assert phones(Speech.from_text("ma1", "espeak:zh")) == phones(
        Speech.from_text("妈", "espeak:zh")
    )


def test_the_user_s_words_come_first_and_match_whole_words():
    own = {
        "nguyen": "win",
        "US": "you ess",
        "New York": "NY",
        "new": "noo",
        "C++": "C plus plus",
        "$5": "a fiver",
        "o'neil": "oh neel",
    }
    text = "Nguyen's US, us, bus; New York renews new C++ for $5, $50, O’Neil"
    assert (
        read(text, "en", own)
        == "win's you ess, us, bus; NY renews noo C plus plus for a fiver, 50 dollars, oh neel"
    )


def test_a_file_serves_voices_functions_and_listening(tmp_path):
    path = tmp_path / "words.yaml"
    path.write_text("# Names\nQx: bumpy\nno: 0123\n窓: まど\n")
    assert read("no", "en", path) == "0123"
    spoken = Speech.from_text("Say Qx now", pronounce=path)
    assert (spoken.words[1].text, phones(spoken, 1)) == ("Qx", "b ʌ m p i")
    assert phones(Speech.from_audio(spoken.audio, "Say Qx now", pronounce=path), 1) == "b ʌ m p i"
    listener = Listener(22050, text="Say Qx now", pronounce=path)
    assert "b ʌ m p i" in phones(Speech.join(listener.stream([spoken.audio.samples()])))
    (speech,) = speak("Say Qx", Speech.from_text, pronounce={"Qx": "big map", "say": "/su/"})
    assert (phones(speech, 0), phones(speech, 1)) == ("s eɪ", "b ɪ ɡ m æ p")
    assert phones(Speech.from_text("窓", "espeak:ja", pronounce=path)).startswith("m")


@pytest.mark.parametrize("consonant", "pftslʃʎkɣ")
def test_given_phones_are_said(consonant):
    for vowel in "iau":
        own = {"x": f"/ˈ{consonant}{vowel}{consonant}{vowel}/"}
        speech = Speech.from_text("Ela fala x.", "espeak:pt-br", pronounce=own)
        assert phones(speech, 2).split() == [consonant, vowel] * 2
    aligned = Speech.from_audio(speech.audio, "Ela fala x.", "pt-BR", pronounce=own)
    assert phones(aligned, 2) == phones(speech, 2)


def test_phones_that_a_voice_lacks_are_named():
    with pytest.warns(TalkheadWarning, match="cannot say /ʘa/"):
        Speech.from_text("x", pronounce={"x": "/ʘa/"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"- a\n- b\n", "name: value"),
        (b"a: [b, c]\n", "'a' must be a word"),
        (b"a:\n", "'a' must be a word"),
        (b'a: "\\x02b\\x03"\n', "'a' must be a word"),
        (b"a: /h3&lo/\n", "not IPA"),
        ("São: sow\n".encode("cp1252"), "UTF-8"),
    ],
)
def test_a_bad_file_is_refused_at_the_call(tmp_path, content, message):
    (tmp_path / "a.yaml").write_bytes(content)
    with pytest.raises(SpeechError, match=f"a.yaml.*{message}"):
        speak("Hi", pronounce=tmp_path / "a.yaml")


def test_only_speech_from_text_is_given_a_rest_at_each_end():
    spoken = Speech.from_text("[nod] Bob")
    rested = at_rest(spoken)
    first, *_, last = (phone for phone in rested.phones if phone.ipa)
    assert spoken.words[0].start < 0.06
    assert (first.start, rested.duration - last.end) == pytest.approx((REST_SECONDS,) * 2, abs=1e-3)
    assert rested.directions[0].time == rested.words[0].start == first.start
    lead = round((first.start - spoken.words[0].start) * 22050)
    assert (rested.audio.samples()[lead:][: spoken.audio.length] == spoken.audio.samples()).all()
    assert at_rest(rested).duration == rested.duration
    transcript = Speech.from_phones([(0, 0.1, "m")])
    assert at_rest(transcript) is transcript


def test_a_file_from_text_starts_and_ends_at_rest(cli, tmp_path):
    assert cli("say", "--text", "Ah, ah", "--no-idle", "--out", tmp_path / "a.csv")[0] == 0
    with (tmp_path / "a.csv").open() as file:
        opening = [float(row["opening"]) for row in csv.DictReader(file)]
    assert (opening[0], opening[-1]) == pytest.approx((min(opening),) * 2, abs=0.01 * max(opening))
