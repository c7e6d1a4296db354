"""Reading files within a limit, decoding text, and writing them whole or not at all."""

import codecs
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from json import detect_encoding
from pathlib import Path
from stat import S_ISFIFO

from talkhead.errors import SpeechError, TalkheadError, printable

UNDECODED = "\ufffd"
"""What `decode` gives for bytes that are not Unicode."""
PIPE_TIMEOUT = 2.0
"""Seconds for which a named pipe may have no writer."""

_NOT_UNICODE = "It may be Latin-1 or another old code page. Give it as UTF-8."


def to_path(name: object, error: type[TalkheadError] = TalkheadError) -> Path:
    """Check what a user gave as a file's name."""
    if not isinstance(name, str | os.PathLike):
        raise error(f"Expected a file's name, not {type(name).__name__}.")
    if name == "" or "\0" in str(name):
        raise error(f"'{printable(name, 80)}' is not a file's name.")
    return Path(name)


def _open_with_timeout(name: str, flags: int) -> int:
    # Opening a named pipe would wait for ever for a writer. This way, it reads as empty.
    if not S_ISFIFO(Path(name).stat().st_mode) or os.name == "nt":
        return os.open(name, flags)
    import select

    pipe = os.open(name, flags | os.O_NONBLOCK)
    select.select([pipe], [], [], PIPE_TIMEOUT)
    os.set_blocking(pipe, True)
    return pipe


def read_bytes(path: Path, limit: int, error: type[TalkheadError] = TalkheadError) -> bytes:
    """Read a file of at most `limit` bytes."""
    try:
        with open(to_path(path, error), "rb", opener=_open_with_timeout) as file:
            content = file.read(limit + 1)
    except OSError as cause:
        raise error(f"{path}: cannot be read: {cause.strerror}.") from cause
    if not content and path.is_fifo():
        raise error(f"{path}: is a pipe that gave nothing. Start its writer first, or give a file.")
    if len(content) > limit:
        raise error(f"{path}: larger than the limit of {limit // 1024:,} KB.")
    return content


class TextDecoder:
    """Decodes bytes that are cut anywhere: as `charset`, or else as UTF-8, UTF-16 or UTF-32."""

    def __init__(self, name: str, charset: str | None = None, errors: str = "strict") -> None:
        self._name, self._charset, self._errors = name, charset, errors
        self._start = b""
        self._decoder: codecs.IncrementalDecoder | None = None

    def decode(self, piece: bytes, final: bool = False) -> str:
        """Give the characters that are now whole."""
        if self._decoder is None:
            piece = self._start = self._start + piece
            # It takes four bytes to tell UTF-32.
            if len(piece) < 4 and not final:
                return ""
            self._decoder = codecs.getincrementaldecoder(self._encoding())(self._errors)
        try:
            return self._decoder.decode(piece, final)
        except UnicodeError as cause:
            wanted = printable(self._charset or "Unicode", 40)
            raise SpeechError(f"{self._name} is not {wanted} text. {_NOT_UNICODE}") from cause

    def _encoding(self) -> str:
        if self._charset is None or self._charset.lower() == "utf-8":
            return detect_encoding(self._start)
        try:
            # Unlike a look-up, this refuses the codecs that do not give text, such as zlib.
            "".encode(self._charset)
        except (LookupError, ValueError) as cause:
            unknown = printable(self._charset, 40)
            raise SpeechError(f"There is no charset '{unknown}'. Use UTF-8.") from cause
        # Those who say Latin-1 mean the Windows page, which adds quotes and dashes to it.
        return "cp1252" if codecs.lookup(self._charset).name == "iso8859-1" else self._charset


def check_unicode(text: str, name: str) -> str:
    """Mend or refuse a text in which Python has kept the bytes that it could not decode."""
    try:
        return text.encode(errors="surrogateescape").decode()
    except UnicodeError as cause:
        raise SpeechError(f"{name} is not Unicode text. {_NOT_UNICODE}") from cause


def decode(content: bytes) -> str:
    """Decode a whole file, whose comments need not be Unicode."""
    return TextDecoder("", errors="replace").decode(content, final=True)


def check_decoded(text: str, name: object, error: type[TalkheadError] = TalkheadError) -> str:
    """Refuse text in an old code page. Which one it is cannot be told, and its letters matter."""
    if UNDECODED in text:
        line = text.count("\n", 0, text.index(UNDECODED)) + 1
        raise error(f"{name}: line {line} is not Unicode text. Save the file as UTF-8.")
    return text


def read_text(path: Path, limit: int, error: type[TalkheadError] = TalkheadError) -> str:
    """Read a text file of at most `limit` bytes."""
    return decode(read_bytes(path, limit, error))


def _scratch_beside(target: Path, role: str) -> Path:
    # The ending stays, because encoders choose their format by it.
    return target.with_name(f".{target.stem[:100]}.{role}-{os.urandom(4).hex()}{target.suffix}")


@contextmanager
def _writing(path: Path) -> Iterator[Path]:
    try:
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        yield target
    except OSError as cause:
        raise TalkheadError(f"{path}: cannot be written: {cause.strerror or cause}.") from cause


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a scratch path to write to, which replaces `path` only if the block succeeds."""
    with whole_files(path) as (scratch,):
        yield scratch


@contextmanager
def whole_files(*paths: Path) -> Iterator[list[Path]]:
    """Do as `whole_file` for files that belong together: Ctrl-C leaves all old or all new."""
    with ExitStack() as stack:
        targets: dict[Path, Path] = {}
        for path in paths:
            target = stack.enter_context(_writing(path))
            if target.exists() and not target.is_file():
                raise TalkheadError(
                    f"{path}: exists and is not an ordinary file. Give another name."
                )
            scratch = _scratch_beside(target, "part")
            stack.callback(scratch.unlink, missing_ok=True)
            scratch.touch(exist_ok=False)
            targets[scratch] = target
        yield list(targets)
        for scratch, target in targets.items():
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                scratch.chmod(target.stat().st_mode)
        try:
            _put_in_place(targets)
        except (KeyboardInterrupt, SystemExit):
            _put_in_place(targets)
            raise


def _put_in_place(targets: dict[Path, Path]) -> None:
    for scratch, target in targets.items():
        if scratch.exists():
            scratch.replace(target)


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Give a scratch folder to fill, which replaces `path` only if the block succeeds."""
    from shutil import rmtree

    with _writing(path) as target:
        scratch, old = _scratch_beside(target, "part"), _scratch_beside(target, "old")
        scratch.mkdir()
        try:
            yield scratch
            if target.exists():
                target.rename(old)
            scratch.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
            rmtree(scratch, ignore_errors=True)
            rmtree(old, ignore_errors=True)
