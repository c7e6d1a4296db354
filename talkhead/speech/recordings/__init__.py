"""Telling sound files by their first bytes, and decoding them to their true end."""

import os
import re

from talkhead.speech.recordings.recording import Decoded, Recording, decode_parts, tag_size

# How each kind starts, by FFmpeg's name for it. FFmpeg is never left to guess, since it also
# takes playlists, which name other files and addresses.
_FOR_FFMPEG = {
    "mov": rb"\0...(ftyp|moov|wide|free)|....mdat",
    "matroska": rb"\x1aE\xdf\xa3",
    "aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "asf": rb"0&\xb2u",
    "avi": rb"RIFF....AVI ",
    "amr": rb"#!AMR",
    "flv": rb"FLV\x01",
    "mpeg": rb"\0\0\x01\xba",
    "mpegts": rb"G[@-_].{186}G[\0-_]|....G[@-_].{190}G[\0-_]",
    # Ogg that libsndfile does not read: with pictures, or of FLAC or Speex.
    "ogg": rb"OggS.{24}(\x80theora|fishead|\x7fFLAC|Speex)",
}
_SIGNATURES = _FOR_FFMPEG | {
    "mp3": rb"ID3[\2-\4]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
    "wav": rb"RIFF....WAVE",
    "vorbis or opus": rb"OggS\0\x02\0{8}",
    "flac": rb"fLaC[\0\x80]\0\0\x22",
    "rf64": rb"RF64....WAVE",
    "w64": rb"riff\.\x91\xcf\x11\xa5\xd6",
    "aiff": rb"FORM....AIF[FC]",
    "au": rb"\.snd\0\0......\0\0\0",
    "caf": rb"caff\0\x01\0\0desc",
    "nist": rb"NIST_1A\n",
}
_HEAD_BYTES = 256


def kind_of(content: bytes) -> str | None:
    """Name the kind of sound file that starts with these bytes, if any does."""
    head = content[:_HEAD_BYTES]
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, head, re.S)), None)


def decode(file: str | os.PathLike[str] | bytes, max_seconds: float, rates: range) -> list[Decoded]:
    """Measure a file, and give the sounds that follow each other in it. Most hold one."""
    from talkhead.speech.recordings import ffmpeg, parts

    recording = Recording(file)
    with recording.open() as content:
        content.seek(tag_size(content.read(10)))
        kind = kind_of(content.read(_HEAD_BYTES)) or "mp3"
        # libsndfile believes the first header, so it is given parts whose headers are true.
        if kind in _FOR_FFMPEG:
            sounds = [ffmpeg.decode(recording, kind, max_seconds)]
        elif kind == "mp3":
            sounds = decode_parts(recording, parts.of_mp3(content, recording))
        elif kind == "wav":
            sounds = decode_parts(recording, parts.of_wav(content, recording))
        else:
            sounds = decode_parts(recording, parts.joined(content, recording, _SIGNATURES[kind]))
    for _, length, rate in sounds:
        if length and rate not in rates:
            raise recording.error(f"claims {rate} samples a second. Export it again.")
    seconds = sum(sound.length / sound.sample_rate for sound in sounds)
    if seconds == 0:
        raise recording.error("holds no sound. Export it again.")
    if seconds > max_seconds:
        raise recording.error(f"longer than the limit of {max_seconds / 3600:g} hours. Split it.")
    return sounds
