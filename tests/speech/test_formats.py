"""Each file in transcripts/ is the word "maps", and is named after its format."""

import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.speed.readers import WRITERS
from talkhead import Speech, SpeechError
from talkhead.speech.ipa import sounds
from talkhead.speech.readers.formats import FORMATS


@pytest.fixture(autouse=True)
def no_warnings_unless_marked(request):
    if not request.node.get_closest_marker("filterwarnings"):
        warnings.simplefilter("error")


FILES = sorted((Path(__file__).parent / "transcripts").iterdir())
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
CUES = ("rhubarb", "pgo", "papagayo", "polly", "azure")


def format_of(path):
    return path.name.partition(".")[0]


def parse(path, content=None, **options):
    unit = {"papagayo.dat": "25fps", "maus.csv": "50000Hz"}.get(path.name)
    content = path.read_bytes() if content is None else content
    return Speech.parse(content, path.name, unit=unit, **options)


def spoken(speech):
    return [(phone.start, phone.end, phone.ipa) for phone in speech.phones if phone.ipa]


@each_file
def test_a_format_is_recognised_and_timed(path):
    speech = parse(path)
    starts, ends, ipa = zip(*spoken(speech), strict=True)
    assert speech.origin.format == format_of(path)
    assert (starts, ends) == ((0.2, 0.28, 0.4, 0.48), (0.28, 0.4, 0.48, 0.6))
    if format_of(path) in CUES:
        assert [sounds(ipa[n])[0].place for n in (0, 2)] == ["bilabial"] * 2
    else:
        assert ipa == ("m", "æ", "p", "s")


@each_file
def test_the_reported_format_can_be_asked_for(path):
    name = "json" if ".json" in path.name and "table" in path.name else format_of(path)
    assert parse(path, format=name).phones == parse(path).phones


@pytest.mark.parametrize(
    "name",
    [
        *("htk_mlf.mlf", "table.csv", "mfa.json", "gentle.json", "textgrid.TextGrid", "polly.json"),
        *("elan.eaf", "elan.txt", "maus.par", "maus.csv", "pgo.pgo", "table.azure.json"),
        *("json.bfa.json", "json.headtts.json", "json.pocketsphinx.json", "table.cartesia.jsonl"),
    ],
)
def test_words_come_with_the_phones(name):
    (word,) = parse(FILES[0].with_name(name)).words
    assert word == (0.2, 0.6, "maps")


RESAVINGS = {
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "tripled returns and a NUL": lambda text: text.replace("\n", "\r\r\r\n").encode() + b"\0",
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "blank rows": lambda text: ("\n" + text.replace("\n", " \n\n")).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "a code fence": lambda text: f"```text\n{text}```\n".encode(),
    "a title": lambda text: (text if text[0] == "<" else f"Take 2 of the word\n\n{text}").encode(),
}


@each_file
def test_other_ways_of_saving_read_the_same(path):
    for way, resave in RESAVINGS.items():
        assert parse(path, resave(path.read_text("utf-8"))).phones == parse(path).phones, way


@pytest.mark.parametrize(
    "text",
    [
        "0,2\t0,28\tm\n0,28\t0,4\tae\n",
        "0,2 0,28 m\n0,28 0,4 ae\n",
        "start;end;phone\n0,2;0,28;m\n;;\n0,28;0,4;ae\n",
        '"0,2","0,28","m"\n"0,28","0,4","ae"\n',
        "200,280,m\n280,400,ae\n",
        "200, 280, M\n280, 400, AE1\n",
        "0.2 0.28 m\n---\n# a note\n0.28 0.4 ae\n",
        "０.２ ０.２８ ｍ\n0.28 0.4 ae\n",
        "0.28 0.4 ae\n0.2 0.28 m\n",
        "2e6 2.8e6 m\n2.8e6 4e6 ae\n",
        "m 0.2 0.28\nae 0.28 0.4\n",
        ",phone,duration (s),onset (s)\n0,m,0.08,0.2\n1,ae,0.12,0.28\n",
        "tmin\ttier\ttext\ttmax\n0.2\tphones\tm\t0.28\n0.28\tphones\tae\t0.4\n",
        "0.2 125\n0.28 125 m\n0.4 125 ae ; *\n",
        "2000000 2800000 m+ae\n2800000 4000000 m-ae+x\n",
        "2000000 2400000 s2 -9 m -20 MA\n2400000 2800000 s3 -11\n2800000 4000000 s2 -9 ae -9\n",
        '[[0.2, 0.28, "m"], [0.28, 0.4, "ae"]]',
        '[["m", 0.2, 0.28], ["ae", 0.28, 0.4]]',
        '[{"ipa":"m","start_ms":200,"end_ms":280},{"ipa":"æ","start_ms":280,"end_ms":400}]',
        '[{"phone": "sil", "dur": 0.2}, {"phone": "m", "dur": 0.08}, {"phone": "ae", "dur": 0.12}]',
        '[{"phone":"m","time":200,"dur":80},{"phone":"ae","time":280,"dur":120}]',
        '[{"phone":"m","onset":0.2,"offset":0.28},{"phone":"ae","onset":0.28,"offset":0.4}]',
        "start duration phone\n0.2 0.08 m\n0.28 0.12 ae\n",
        "phones\t\t200\t280\tm\nphones\t\t280\t400\tae\n",
        '{"last": {"phonemes": ["m", "æ"], "alignments": [{"phoneme": "^", "seconds": 0.2},'
        '{"phoneme": "m", "seconds": 0.08}, {"phoneme": "æ", "seconds": 0.12}]}}',
        '{"phonemes": [["pau", 0.2], ["m", 0.28], ["ae", 0.4]]}',
        '[["pau", "0.200"], ["m", "0.280"], ["ae", "0.400"]]',
        'event: chunk\ndata: {"type": "chunk", "data": "AAAA"}\n\n: ping\n\n'
        'data: {"phoneme_timestamps":'
        '{"phonemes": ["m", "æ"], "start": [0.2, 0.28], "end": [0.28, 0.4]}}\n\ndata: [DONE]\n\n',
        "start,end,phone\n00:00:00.200,00:00:00.280,m\n00:00:00.280,00:00:00.400,ae\n",
    ],
)
def test_other_layouts(text):
    assert spoken(Speech.parse(text)) == [(0.2, 0.28, "m"), (0.28, 0.4, "æ")]


def test_a_tier_whose_name_is_typed_in_two_ways_loses_no_row():
    rows = ["phones,0.2,0.28,m", "Phones.,0.28,0.4,ae", "phones,0.4,0.5,p"]
    speech = Speech.parse("\n".join(["tier,start,end,label", *rows]))
    assert [ipa for _, _, ipa in spoken(speech)] == ["m", "æ", "p"]


def test_htk_times_that_miss_by_a_tick_leave_no_gap():
    speech = Speech.parse("0 1309999 m\n1310000 2500000 aa\n2499980 3500000 p\n")
    assert [phone.label for phone in speech.phones] == ["m", "aa", "p"]


def test_hash_is_a_label_and_a_gap_is_a_pause():
    speech = Speech.parse("0 1000000 #\n1000000 2000000 u~\n3000000 4000000 m\n")
    assert [phone.ipa for phone in speech.phones] == ["", "u\u0303", "", "m"]


def test_repeated_phones_keep_their_own_states():
    rows = [f"{n}00000 {n + 5}00000 a-m+a[{n // 5 % 2 + 2}]" for n in range(0, 20, 5)]
    assert spoken(Speech.parse("\n".join(rows))) == [(0, 0.1, "m"), (0.1, 0.2, "m")]


def test_mlf_keeps_an_empty_pause_and_unescapes_words():
    rows = "0 900000 m -1 m\\303\\243e\n900000 900000 sp -1\n900000 2000000 aa -1 ah\n///\n0 9 x"
    speech = Speech.parse(f'#!MLF!#\n"a.rec"\n{rows}\n.\n')
    assert [phone.label for phone in speech.phones] == ["m", "sp", "aa"]
    assert [word.text for word in speech.words] == ["mãe", "ah"]


def test_a_timit_burst_does_not_shut_the_lips_again():
    speech = Speech.parse("0 2000 h#\n2000 3000 pcl\n3000 3400 p\n3400 5400 aa\n5400 6400 p\n")
    stops = [sounds(speech.phones[n].ipa)[0] for n in (1, 2, 4)]
    assert [stop.release for stop in stops] == [False, True, False]


def test_a_song_may_end_in_a_long_pause():
    speech = Speech.parse("0 1 pau\n1 1.1 k\n1.1 1.8 a\n1.8 1.9 sh\n1.9 2.5 i\n2.5 153.5 pau\n")
    assert (speech.origin.unit, speech.duration) == ("s", 153.5)


def test_mbrola_comments_in_latin_1_and_digits_as_phones():
    speech = Speech.parse(
        ";;É só um comentário\n_ 100\np 80\n9 120 50 110\nR 60\n".encode("cp1252")
    )
    assert spoken(speech) == [(0.1, 0.18, "p"), (0.18, 0.3, "œ"), (0.3, 0.36, "ʁ")]


def test_words_in_an_old_code_page_are_reported_and_the_phones_kept():
    with pytest.warns(match="line 1.*UTF-8"):
        assert spoken(Speech.parse("0 0.1 m mãe\n".encode("cp1252"))) == [(0, 0.1, "m")]


def test_gentle_reports_lost_words_and_moves_for_unknown_ones():
    text = """{"words": [{"case": "not-found-in-audio", "word": "lost"},
        {"start": 0.1, "word": "zorp", "phones": [{"phone": "oov_S", "duration": 0.300002}]},
        {"start": 0.4, "word": "a", "phones": [{"phone": "ah_S", "duration": 0.1}]}]}"""
    with pytest.warns(match="1 of 3 words"):
        assert spoken(Speech.parse(text)) == [(0.1, 0.4, "?"), (0.4, 0.5, "ʌ")]


def test_papagayo_repeats_frames_and_may_not_close():
    with pytest.warns(match="24 is assumed"):
        speech = Speech.parse("MohoSwitch1\n-1 rest\n7 rest\n7 MBP\n10 O\n")
    assert spoken(speech) == [(0.25, 0.375, "m"), (0.375, 0.375, "o"), (0.375, 0.475, "o")]


def test_rhubarb_cues_without_their_wrapping_are_not_sampa():
    rows = [f"{n / 10} {(n + 1) / 10} {shape}" for n, shape in enumerate("XADCBX")]
    assert Speech.parse("\n".join(rows)).origin.alphabet == "rhubarb"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", WRITERS)
@given(
    st.lists(
        st.tuples(st.integers(2, 6), st.sampled_from(["m", "aa", "sh", "iy", "p"])), min_size=7
    )
)
def test_each_reader_gives_back_the_times_written(name, phones):
    rows, now = [], 0
    for frames, label in [(3, "ae"), (2, "th"), *phones]:
        rows.append((now, now := now + frames * 42, label))
    speech = Speech.parse(WRITERS[name](rows))
    read = [phone for phone in speech.phones if phone.label]
    slack = 1 / 24 if name == "papagayo" else 1e-9
    assert [phone.start for phone in read] == pytest.approx([r[0] / 1000 for r in rows], abs=slack)
    if name not in CUES:
        assert [phone.label.removesuffix("_I") for phone in read] == [row[2] for row in rows]


@pytest.mark.filterwarnings("ignore")
@each_file
@given(
    st.floats(0, 1),
    st.integers(0, 30),
    st.text('0123456789.-e \t\n",:[]{}#\\amʃ', max_size=8),
    st.sampled_from([None, *FORMATS]),
)
def test_a_damaged_file_is_read_soundly_or_refused(path, where, lost, added, name):
    text = path.read_text("utf-8")
    at = int(where * len(text))
    for asked in (None, name):
        try:
            phones = parse(path, text[:at] + added + text[at + lost :], format=asked).phones
        except SpeechError as error:
            assert str(error).startswith(f"{path.name}: ")
        else:
            assert [p.start for p in phones] == [0, *(p.end for p in phones)][: len(phones)]
