"""How well the lips follow real talkers, by what talkhead is given.

    python -m bench.quality.listening CORPUS... [--by COLUMN] [--talkers NAME...] [--minutes N]

A corpus is as bench.quality.corpus describes. r is of opening / width over speech frames, with
each clip's mean and scale removed. A p, b or m is "shut" if a sealed frame lies within 40 ms of
it. "Wrongly" is the same share for phones over 100 ms from any p, b, m or pause.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import talkhead as th
from bench.quality.corpus import CorpusClip, Floats, our_lips, read_corpus, standardised
from bench.quality.lips import is_closure, sealed_near
from talkhead.benchmark.trial import peak_megabytes
from talkhead.speech.listen import listen

FPS = 50
BLOCK_SECONDS = 0.02
CLEARANCE = 0.1


class HeardClip(NamedTuple):
    """A clip, with its sound whole and as a stream of 16-bit blocks."""

    clip: CorpusClip
    sound: th.Audio
    blocks: list[bytes]


def streamed(heard: HeardClip, text: str | None) -> th.Speech:
    """What a Listener makes of a recording."""
    language = heard.clip.about.get("language")
    listener = th.Listener(heard.sound.sample_rate, text=text, language=language)
    return th.Speech.join(listener.stream(heard.blocks))


WAYS: dict[str, Callable[[HeardClip], th.Speech]] = {
    "phones": lambda heard: heard.clip.speech,
    "phones and their sound": lambda heard: heard.clip.speech.replace(audio=heard.sound),
    "a recording and its text": lambda heard: listen(
        heard.sound, heard.clip.text(), heard.clip.about.get("language")
    ),
    "a stream and its text": lambda heard: streamed(heard, heard.clip.text()),
    "a stream alone": lambda heard: streamed(heard, None),
}


def recordings(clips: Sequence[CorpusClip]) -> list[HeardClip]:
    """The clips that have sound."""
    found = []
    for clip in clips:
        if sound := clip.sound():
            blocks = sound.blocks(size=round(BLOCK_SECONDS * sound.sample_rate))
            found.append(
                HeardClip(clip, sound, [(b * 32767).astype("<i2").tobytes() for b in blocks])
            )
    return found


def score(clips: Sequence[CorpusClip], tracks: Iterable[Floats]) -> str:
    """Correlation, closures, and how far and how smoothly our lips move, at FPS."""
    pairs, shut, wrong, openings = [], [], [], []
    for clip, ours in zip(clips, tracks, strict=True):
        openings.append(ours[:, 0])
        if len(clip.times):
            at_times = [np.interp(clip.times * FPS, np.arange(len(ours)), each) for each in ours.T]
            pairs.append([standardised(np.array(at_times).T), standardised(clip.lips)])
        phones = clip.speech.phones
        closed = [phone for phone in phones if is_closure(phone) or not phone.ipa]
        others = [
            p
            for p in phones
            if all(p.start > c.end + CLEARANCE or p.end < c.start - CLEARANCE for c in closed)
        ]
        shut += sealed_near(ours, FPS, filter(is_closure, phones))
        wrong += sealed_near(ours, FPS, others)
    r = np.prod(np.concatenate(pairs, axis=1), axis=0).mean(axis=0) if pairs else [np.nan] * 2
    opening = np.concatenate(openings)
    shake = np.diff(opening, 2).std() / opening.std()
    return (
        f"r {r[0]:.3f} / {r[1]:.3f}, shut {np.mean(shut):.1%} of {len(shut)}, wrongly "
        f"{np.mean(wrong):.1%}, swing {opening.std():.3f} L, shake {shake:.2f}"
    )


def report(heard: Sequence[HeardClip], face: th.Face) -> None:
    """Score each way. Its cost leaves out motion, and espeak-ng's process."""
    seconds = sum(each.sound.duration for each in heard)
    for name, way in WAYS.items():
        start = time.process_time()
        speeches = [way(each) for each in heard]
        cost = (time.process_time() - start) / seconds
        tracks = (our_lips(speech, face, FPS) for speech in speeches)
        print(f"  {name:25}{score([each.clip for each in heard], tracks)}, CPU {cost:.2%}")


def report_long(heard: Sequence[HeardClip], minutes: float) -> None:
    """Align the clips as one long recording, and compare with aligning each alone."""
    alone = [listen(each.sound, each.clip.text()) for each in heard]
    repeats = int(np.ceil(60 * minutes / sum(speech.duration for speech in alone)))
    expected = th.Speech.join(alone * repeats)
    assert expected.audio is not None
    start, before = time.process_time(), peak_megabytes()
    whole = listen(expected.audio, " ".join(word.text for word in expected.words))
    cost = (time.process_time() - start) / whole.duration
    grown = peak_megabytes() - before
    off = np.abs([a.start - b.start for a, b in zip(whole.words, expected.words, strict=True)])
    print(
        f"  {whole.duration / 60:.0f} minutes at once: {np.mean(off < 0.05):.1%} of words start "
        f"within 50 ms, CPU {cost:.2%}, peak memory {grown:+.0f} MB"
    )


def main() -> None:
    """Report on each corpus."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--face", default="default")
    parser.add_argument("--by", help="report apart by this column of clips.tsv")
    parser.add_argument("--talkers", nargs="+", help="score only these")
    parser.add_argument("--minutes", type=float, help="also align a recording this long")
    args = parser.parse_args()
    warnings.simplefilter("ignore", th.TalkheadWarning)
    face = th.Face.load(args.face, lazy=True)
    for corpus in args.corpora:
        groups: dict[str, list[CorpusClip]] = {}
        for clip in read_corpus(corpus):
            if clip.talker in (args.talkers or [clip.talker]):
                groups.setdefault(clip.about.get(args.by, "all"), []).append(clip)
        for name, clips in groups.items():
            heard = recordings(clips)
            print(f"{corpus}, {name}: {len(heard)} clips")
            report(heard, face)
            if args.minutes:
                report_long(heard, args.minutes)


if __name__ == "__main__":
    main()
