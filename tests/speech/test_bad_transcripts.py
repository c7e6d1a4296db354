import pytest

from talkhead import Speech, SpeechError, TalkheadWarning
from talkhead.speech.readers.files import MAX_BYTES

GRID = '"ooTextFile"\n"TextGrid"\n0 1 <exists> 1\n"IntervalTier" "phones" 0 1 2\n0 0.1 "m"\n'
CONTEXT = "y^#-p+e=s/M2:1_3"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (bytes(range(256)) * 9, "not a text file"),
        (b"RIFF\x24\0\0\0WAVE", "a recording"),
        (b"ooBinaryFile\x08TextGrid", "binary form"),
        (bytes(range(128, 256)), "not a text file"),
        ("0 0.1 m\n0.1 0.2 æ\n".encode("cp1252"), "line 2.*UTF-8"),
        ("Bom dia.\nComo vai você?".encode("cp1252"), "line 2.*UTF-8"),
        ("no", "plain text.*--voice"),
        ("Doors 10:30 11:30 on most weekdays\nDoors 12:30 13:30 on all Sundays\n", "plain text"),
        ("Room 101", "plain text"),
        ("I saw 2 cats.\nThey saw me.", "plain text"),
        ("HH AH0 L OW1", "phones with no times"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHello\n", "'Hello', and not phones.*--audio"),
        ("1\n00:00:01,000 --> 00:00:0x\nHello\n", "line 2: expected times"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\n[music]\n", "no words"),
        ("<?xml version='1.0'?><notes>some words here</notes>", "not a transcript"),
        (f"{CONTEXT}\n{CONTEXT}\n", "HTS labels with no times"),
        (f"0 900000 {CONTEXT}\n" + " #^p-e+s=k\n" * 9, "line 2: expected a start"),
        (f"{CONTEXT}\n0 900000 {CONTEXT}\n", "line 1: expected a start"),
        ('#!MLF!#\n"*/a.lab"\nHELLO\n.\n', "line 3.*no times"),
        ('#!MLF!#\n"*/a.lab"\n0 900000 m\n', "cut off"),
        ("0 0.1 m\n0.1 0.", "line 2"),
        ("0 0.1 m\n0.1 0.2", "line 2.*cut off"),
        ("0 0.1 m\n0.3 0.2 aa\n", "line 2.*forwards"),
        ("-0.5 0.1 m\n0.1 0.2 aa\n", "line 1.*-0.5 s"),
        (
            "phones\t\t\t0.2\t0.1\tm\n"
            + "".join(f"phones\t\t0.{n}\t0.{n + 1}\t0.1\tm\n" for n in range(2, 8)),
            "line 1.*forwards",
        ),
        ("nan 0.1 m\n0.1 0.2 aa\n", "line 1"),
        ("0 0.1 m 0.1 0.2 aa", "several rows"),
        ("NaN NaN m\n0.1 0.2 aa\n", "line 1"),
        ("O 0.1 m\n0.1 0.2 aa\n", "line 1"),
        ("0 0.1 m\n0.1 inf aa\n", "line 2"),
        ("0 0.1 m\n0.1 1e999 aa\n", "line 2"),
        ("0 0.1 m\n0.1 0.2 aa\n0.2 31536000 sil\n", "line 3.*24 hours"),
        ("0 0.3 m\n0.1 0.4 aa\n", "line 2.*before 'm' \\(line 1\\) ends"),
        ("0.1\t0.1\tm\n0.2\t0.2\taa\n", "points in time"),
        ("0.1\t0.4\tWREN\n\\\t2000\t8000\n0.2\t0.9\tROBIN\n", "not phones"),
        ("0\t850,000\tm\n850,000\t2,850,000\taa\n", "line 2"),
        ("0.2 0.08 m\n0.28 0.12 ae\n", "line 1.*'start duration phone'"),
        ("0.1 m\n0.2 aa\n", "start or an end"),
        ("".join(f"m {n}00\n" for n in range(1, 9)), "start or an end"),
        ("m 80\naa -90\n", "line 2.*forwards"),
        ("a 1 0 0.1 34\na 1 0.1 0.1 99\nb 1 0 0.1 7\n", "phones.txt"),
        (GRID, "cut off"),
        (GRID + '0.1 0.2 "a', "line 6"),
        (GRID + '0.1 NaN "aa"', "line 6"),
        (GRID.replace("TextGrid", "Pitch 1"), "Save a TextGrid"),
        ('{"mouthCues": [{"start": 0,', "not valid JSON"),
        ('{"mouthCues": [{"start": NaN, "end": 1, "value": "A"}]}', "entry 1"),
        ('{"mouthCues": [{"start": 0, "end": 1, "value": ["A"]}]}', "no timed phones"),
        ('[{"start": 0, "end": 1, "phone": "a"}, {"start": 1, "end": 2, "phone": ["b"]}]', "label"),
        ('{"name": "x"}', "no timed phones"),
        ('{"time": 0, "type": "word", "value": "hi"}', "and not phones"),
        ('{"time": 0, "type": "wrod", "value": "hi"}', "unknown type 'wrod'"),
        ('{"phonemes": ["m", "a"], "start": [0], "end": [1, 2]}', "differ in length"),
        ('{"accent_phrases": [{"moras": []}], "speedScale": 0}', "speedScale"),
        ("LHD: Partitur 1.3\nORT: 0 hello\n", "no MAU tier"),
        ("lipsync version 1\na.wav\n24\n10\n1\nVoice\nhi\n1\n", "cut off"),
        ("VisemeReceived event:\nAudioOffset: 0ms\nVisemeId: 1\nVisemeId: 2\n", "line 4"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><ANNOTATION_DOCUMENT>&b;</ANNOTATION_DOCUMENT>', "DOCTYPE"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><rhubarbResult><mouthCue/></rhubarbResult>', "DOCTYPE"),
        pytest.param("[" * 100_000, "nests too deeply", id="deep"),
        pytest.param("[" + "[]," * 600_000, "limit of 500,000", id="wide"),
        pytest.param("0 1 a\n" * 600_000, "limit of 500,000", id="long"),
        pytest.param(b"a" * (MAX_BYTES + 1), "limit of 32,768 KB", id="large"),
    ],
)
def test_one_message_names_the_file_and_the_cause(content, message):
    with pytest.raises(SpeechError, match=f"^a.lab: .*{message}"):
        Speech.parse(content, "a.lab")


@pytest.mark.parametrize("option", ["format", "unit", "tier", "alphabet", "language"])
def test_a_wrong_option_is_named(option):
    with pytest.raises(SpeechError, match="'nonsense'"):
        Speech.parse("0 0.1 m\n", **{option: "nonsense"})


def test_a_label_cannot_steer_the_terminal():
    with pytest.raises(SpeechError) as refusal:
        Speech.parse("0 0.1 \x1b[2Jwiped\n")
    assert "\x1b" not in str(refusal.value)


@pytest.mark.parametrize(
    "phones",
    [
        None,
        "aa",
        [(0, 1)],
        [(0, 1, 2)],
        [(None, 1, "aa")],
        [(0, float("nan"), "aa")],
        [(2, 1, "aa")],
    ],
)
def test_bad_phones_from_a_program(phones):
    with pytest.raises(SpeechError):
        Speech.from_phones(phones)


@pytest.mark.parametrize("text", ["nan nan m\nnan nan aa\n", "0 NaN m\nNaN 0.4 aa\n"])
def test_rows_with_no_number_for_a_time_are_not_taken_for_words(text):
    with pytest.raises(SpeechError, match="NaN or infinity"):
        Speech.parse(text)


ROWS = "".join(f"{n / 10} {(n + 1) / 10} {['m', 'aa'][n % 2]}\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("#N/A 0.1 p\n" + ROWS, 1),
        (ROWS + "#DIV/0! 4.1 p\n", 40),
        ("0.0\t\tp\n" + ROWS, 1),
        ("0.0 about 0.1 p\n" + ROWS, 1),
        ("n/a\tX\n0.2\tA\n0.3\tD\n0.5\tX\n", 1),
    ],
)
def test_a_damaged_row_is_taken_for_no_comment_or_title(text, line):
    with pytest.raises(SpeechError, match=f"line {line}:"):
        Speech.parse(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS + "4.0 41000.0 aa\n", "'aa' at 4 s lasts 40,996 s"),
        (ROWS + "4100.0 4100.1 aa\n", "the pause at 4 s lasts 4,096 s"),
        ("Begin,End,Label,Type\n0.0,0.2,,phones\n0.2,0.3,,phones\n", "every label is empty"),
    ],
)
def test_a_mistyped_time_or_a_blank_tier_is_pointed_out(text, message):
    with pytest.warns(TalkheadWarning, match=message):
        Speech.parse(text)
