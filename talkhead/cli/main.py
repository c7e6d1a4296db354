"""The entry point: choose a command, and turn any error into one message."""

import argparse
import atexit
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn, TextIO

from talkhead import __version__
from talkhead.errors import TalkheadError, TalkheadWarning, printable

# Each is a module here with `add_arguments(parser)` and `run(args)`. Only the one that is asked
# for is imported.
COMMANDS = {
    "say": "speak a transcript, a text or a recording",
    "inspect": "show how a file is read",
    "serve": "stay resident, and speak what arrives over HTTP",
    "bake": "make a kit for C firmware, which needs no Python",
    "face": "make and look at faces",
    "clear": "make a video's talker speak more clearly, or learn a clear-speech profile",
    "bench": "measure this board",
    "doctor": "check this computer's kernels, screen, sound and voice",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TalkheadError(f"{message} (see '{self.prog} --help')")


def tell(message: object) -> None:
    """Print one line for the user on standard error."""
    try:
        print(f"talkhead: {printable(message)}", file=sys.stderr)
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    # Python flushes a stream again as it exits, which would fail aloud and change the status.
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _stop(number: int, _frame: object) -> NoReturn:
    # An exception, so that scratch files are removed and screens put back.
    raise SystemExit(128 + number)


def _run(arguments: Sequence[str]) -> None:
    parser = _Parser(prog="talkhead", description="A talking head for small computers.")
    parser.add_argument("--version", action="version", version=f"talkhead {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        sentence = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=sentence)
        if name in arguments[:1]:
            # Importing makes many objects and no garbage, so sweeping them only slows the start.
            gc.disable()
            module = import_module(f"talkhead.cli.{name}")
            gc.freeze()
            gc.enable()
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(arguments)
    if getattr(args, "config", None) is not None:
        from talkhead.cli.config import config_arguments

        name, *given = arguments
        args = parser.parse_args([name, *config_arguments(commands.choices[name], args), *given])
    args.run(args)
    if sys.stdout is not None:
        sys.stdout.flush()


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, or 2 for anything that the user can mend."""
    # Our matrices are tiny: more BLAS threads would only cost start-up time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A last sweep for cycles would add a tenth to a short command, and free nothing that matters.
    atexit.register(gc.freeze)
    if sys.stderr is None:
        # Otherwise `print` would put messages on standard output, among raw frames.
        sys.stderr = open(os.devnull, "w", errors="replace")  # noqa: PTH123, SIM115
    # SIGHUP comes when an SSH session drops. Under nohup it is ignored, and must stay so.
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {n: signal.signal(n, _stop) for n in stops if signal.getsignal(n) != signal.SIG_IGN}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", TalkheadWarning)
            warnings.showwarning = lambda message, *_, **__: tell(message)
            _run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        _discard(sys.stdout)
        tell("the program reading the output closed it before the end.")
        return 2
    except MemoryError:
        tell("out of memory. Try a smaller --size or a shorter input.")
        return 2
    except TalkheadError as error:
        tell(error)
        return 2
    except OSError as error:
        tell(f"{error.filename or 'input or output failed'}: {error.strerror or error}.")
        return 2
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return 0
