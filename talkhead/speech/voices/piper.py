"""Piper's neural voices: natural, but each needs 350 to 600 MB of memory."""

import json
import os
import re
import threading
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from talkhead.data import load_table
from talkhead.errors import SpeechError, printable
from talkhead.extras import require
from talkhead.speech.alphabets.language import language_tag
from talkhead.speech.audio import Audio
from talkhead.speech.ipa import is_mark
from talkhead.speech.phones import Phone
from talkhead.speech.reading import Parts
from talkhead.speech.speech import Speech
from talkhead.speech.voices.engine import ENGINE
from talkhead.speech.voices.labels import (
    ends_clause,
    loud_times,
    phonemized,
    time_words,
    to_ipa,
    word_starts,
)

_REPOSITORY = "rhasspy/piper-voices"
_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w{1,60})-(x_low|low|medium|high)")
_PEAK = 29_000
# The sound may start at the first sample, and a first p needs time to shut the lips.
_LEAD = 0.05
# Piper ends a sentence with next to no silence, so the next one would follow too soon.
_SENTENCE_PAUSE = 0.2
# A sentence of words has about 250. Long numbers have far more, and memory grows as the square.
_MAX_SYMBOLS = 400
# Random numbers for one sentence. A long one uses them more than once.
_NOISE_LENGTH = 262_147
_loading = threading.Lock()
_STRESS = "ˈˌ"
_PUNCTUATION = ".,;:!?"
_SHORTEST = 0.02
# A last f or t may be too faint to find.
_SHORTEST_BEFORE_PAUSE = 0.12


class TimedSymbol(NamedTuple):
    """One symbol, with the time in seconds from which the model gave it or the pad before it."""

    symbol: str
    start: float


def group_units(
    units: list[TimedSymbol], audio: Audio, language: str
) -> tuple[list[Phone], list[int]]:
    """Make phones of Piper's timed characters, marks and spaces.

    Also give, for each unit and one more, the index of the phone at or after it.
    """
    table = load_table("voices/piper.yaml")
    pairs = table["pairs"].split()
    loud = loud_times(audio)
    labels: list[str] = [""]
    starts = [0.0]
    phone_of_unit: list[int] = []
    # The model spends a space or a stress mark on the sound that follows it.
    lead_in: float | None = None
    before = " "
    for symbol, start in units:
        phone_of_unit.append(len(labels))
        if symbol in _STRESS or (symbol == " " and labels[-1]):
            lead_in = start if lead_in is None else lead_in
        elif symbol in _PUNCTUATION:
            if labels[-1]:
                labels.append("")
                starts.append(_pause_start(starts[-1], start + table["pause_lead"], loud))
            lead_in = None
        elif before + symbol in pairs or (is_mark(symbol[0]) and labels[-1]):
            labels[-1] += symbol
        elif symbol[0].isalpha():
            labels.append(symbol)
            lag = table["closure_lag"] if symbol in "pbm" else table["lag"]
            starts.append(start - lag if lead_in is None else lead_in)
            lead_in = None
        before = symbol
    times = _spaced([*starts, audio.duration])
    phones = [
        Phone(start, stop, label, to_ipa(label, language))
        for label, (start, stop) in zip(labels, pairwise(times), strict=True)
    ]
    return phones, [*phone_of_unit, len(labels)]


def _pause_start(last_phone: float, latest: float, loud: list[float]) -> float:
    """The model may count a pause as part of the phone before it, so the sound decides."""
    heard = bisect_right(loud, latest)
    fell_silent = loud[heard - 1] if heard else 0.0
    return min(latest, max(fell_silent, last_phone + _SHORTEST_BEFORE_PAUSE))


def _spaced(times: list[float]) -> list[float]:
    """Move boundaries earlier where a phone would be too short to see."""
    for index in reversed(range(len(times) - 1)):
        times[index] = max(0.0, min(times[index], times[index + 1] - _SHORTEST))
    return times


def open_voice(name: str, trusted: bool) -> "PiperVoice":
    """Load a voice by its path or its published name. Untrusted, it must be a downloaded name."""
    _require("piper")
    model = _model_at(name) if trusted else None
    if model is None:
        model = _published_model(name, may_download=trusted)
    with _loading:
        return _load(model.absolute())


class PiperVoice:
    """A model in memory."""

    def __init__(self, model: Path) -> None:
        piper, runtime, onnx = map(_require, ("piper", "onnxruntime", "onnx"))
        try:
            config = piper.PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            graph = _with_times_and_noise(onnx, onnx.load(model)).SerializeToString()
            session = runtime.InferenceSession(graph, providers=["CPUExecutionProvider"])
        # json, protobuf and onnxruntime each raise errors of their own.
        except Exception as cause:
            raise SpeechError(
                f"{model}: not a Piper voice, with its .onnx.json beside it "
                f"({printable(cause, 200)}). Download both files again."
            ) from cause
        self._voice, self._config = piper.PiperVoice(session, config), config
        if config.phoneme_type != "espeak" or len(session.get_outputs()) < 2:
            raise SpeechError(f"{model}: this kind of voice gives no timed phones. Choose another.")
        self.language = language_tag(self._config.espeak_voice)
        self.key: object = model
        self._add_vowels: Callable[[str], str] = str
        if self._config.espeak_voice == "ar":
            # Arabic is written without its short vowels, and Piper has a model to put them back.
            restore = _require("piper.tashkeel").TashkeelDiacritizer()
            self._add_vowels = partial(restore, taskeen_threshold=self._voice.taskeen_threshold)

    def say(self, parts: Parts, rate: float, seed: int | None = None) -> Speech | None:
        """Synthesise a sentence, with a word for each part. Gives None if it is too much."""
        spelled = phonemized(self._symbols, [self._add_vowels("".join(parts)), *parts])
        if spelled is None or len(spelled[0]) > _MAX_SYMBOLS:
            return None
        known = self._config.phoneme_id_map
        symbols, *alone = ([symbol for symbol in text if symbol in known] for text in spelled)
        audio, units = self._synthesize(symbols, rate, seed)
        phones, phone_of_symbol = group_units(units, audio, self.language)
        if ends_clause(parts):
            audio = audio.fitted(audio.duration + _SENTENCE_PAUSE / rate)
        starts = word_starts([[*word, " "] for word in alone], symbols)
        first_phones = {word: phone_of_symbol[symbol] for word, symbol in enumerate(starts)}
        return Speech(tuple(phones), time_words(parts, first_phones, phones), audio, self.language)

    def _symbols(self, texts: list[str]) -> list[list[str]] | None:
        config, folder = self._config, _require("piper").__path__[0]
        found = ENGINE.call("piper", folder, config.espeak_voice, texts, config.vowel_clusters)
        if found is None:
            return None
        return [[symbol for part in parts for symbol in (" ", *part)][1:] for parts in found]

    def _synthesize(
        self, symbols: list[str], rate: float, seed: int | None
    ) -> tuple[Audio, list[TimedSymbol]]:
        config, ids = self._config, self._voice.phonemes_to_ids(symbols)
        random = np.random.default_rng(None if seed is None else int(seed) % 2**64)
        scales = config.noise_scale, config.length_scale / rate, config.noise_w_scale
        inputs = {
            "input": np.array([ids], np.int64),
            "input_lengths": np.array([len(ids)], np.int64),
            "scales": np.array(scales, np.float32),
            "noise": random.standard_normal(_NOISE_LENGTH, np.float32),
        }
        if config.num_speakers > 1:
            inputs["sid"] = np.array([config.default_speaker_id], np.int64)
        samples, frames = (result.squeeze() for result in self._voice.session.run(None, inputs))
        sample_rate = config.sample_rate
        lead = round(_LEAD * sample_rate)
        ends = (lead + np.cumsum(frames.astype(int)) * config.hop_length) / sample_rate
        # The ids are a start mark, then each symbol, with a pad after every one of these.
        id_map = self._config.phoneme_id_map
        firsts = accumulate(len(id_map[symbol]) + 1 for symbol in ["^", *symbols])
        units = [
            TimedSymbol(s, float(ends[first - 2]))
            for s, first in zip(symbols, firsts, strict=False)
        ]
        gain = _PEAK / max(np.abs(samples).max(), 0.05)
        pcm = (np.pad(samples, (lead, 0)) * gain).astype("<i2").tobytes()
        return Audio.from_array(pcm, sample_rate), units


_load = lru_cache(maxsize=2)(PiperVoice)


def _with_times_and_noise(onnx: Any, model: Any) -> Any:
    """Make a model give its symbols' lengths, and take its random numbers from the input `noise`.

    onnxruntime's own can be seeded only by loading the model again.
    """
    # It fails if the model already gives them, or has none to give.
    with suppress(ValueError):
        _require("piper.patch_voice_with_alignment").add_alignment_output(model)
    graph, make = model.graph, onnx.helper
    graph.input.append(make.make_tensor_value_info("noise", onnx.TensorProto.FLOAT, [None]))
    for name, value in {"zero": 0, "one": 1, "length": _NOISE_LENGTH}.items():
        graph.initializer.append(onnx.numpy_helper.from_array(np.int64(value), name))
    for node in [node for node in graph.node if node.op_type == "RandomNormalLike"]:
        (like,), (out,) = node.input, node.output
        graph.node.remove(node)
        for operator, inputs, output in (
            ("Size", [like], f"{out}/size"),
            ("Range", ["zero", f"{out}/size", "one"], f"{out}/count"),
            ("Mod", [f"{out}/count", "length"], f"{out}/places"),
            ("Gather", ["noise", f"{out}/places"], f"{out}/flat"),
            ("Shape", [like], f"{out}/shape"),
            ("Reshape", [f"{out}/flat", f"{out}/shape"], out),
        ):
            graph.node.append(make.make_node(operator, inputs, [output]))
    return model


def _require(module: str) -> Any:
    # onnxruntime reports its use to Microsoft, unless told otherwise before it starts.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    return require(module, "piper", "A Piper voice")


def _model_at(name: str) -> Path | None:
    try:
        path = Path(name).expanduser()
        if not path.is_dir():
            return next((p for p in (path, Path(f"{path}.onnx")) if p.is_file()), None)
        models = sorted(path.glob("*.onnx"))
    except (OSError, RuntimeError) as cause:
        raise SpeechError(f"{printable(name, 200)}: cannot be read as a path.") from cause
    if len(models) != 1:
        raise SpeechError(f"{path}: holds {len(models)} .onnx files. Name the voice's own file.")
    return models[0]


def _published_model(name: str, may_download: bool) -> Path:
    parts = _NAME.fullmatch(name)
    if parts is None:
        raise SpeechError(
            f"There is no Piper voice '{printable(name, 200)}'. Give a name such as "
            "en_US-ljspeech-medium" + (", a .onnx file or its folder." if may_download else ".")
        )
    locale, language, speaker, quality = parts.groups()
    model = f"{language}/{locale}/{speaker}/{quality}/{name}.onnx"
    hub = _require("huggingface_hub")
    # The cache comes first, so that a device with no network starts at once.
    for offline in (True, False) if may_download else (True,):
        try:
            hub.hf_hub_download(_REPOSITORY, f"{model}.json", local_files_only=offline)
            return Path(hub.hf_hub_download(_REPOSITORY, model, local_files_only=offline))
        # Its HTTP client's errors share no root with its own.
        except Exception as cause:
            failure = cause
    if not may_download:
        raise SpeechError(f"The Piper voice {name} is not installed here. Choose another.")
    raise SpeechError(
        f"The Piper voice {name} cannot be downloaded ({printable(failure, 120)}). Check the "
        f"network, the disk, and the name at https://huggingface.co/{_REPOSITORY}"
    ) from failure
