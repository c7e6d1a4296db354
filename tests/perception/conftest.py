import pytest
import yaml

from bench.perception.__main__ import main
from bench.perception.design import Design
from bench.perception.jspsych import jspsych_files
from bench.perception.make import make
from bench.perception.schema import build

# Small relatives of the two designs.
NOISY = """
language: pt-BR
carrier: Ela fala {word}.
words: {papa: p ˈa p ɐ, fafa: f ˈa f ɐ}
talkers: [{face: default, voice: "espeak:pt-br"}]
snr_db: [-12, -24]
parts:
  - conditions:
      - {name: heard only, show: nothing}
      - {name: drawn face, show: face}
      - {name: filmed face, show: recording}
answers: {columns: 2, none: true, confirm: true}
practice_trials: 1
pause_seconds: 0
comparisons: [{better: drawn face, than: heard only}]
text: {title: "<b>Ours</b>", welcome: "<img src=x> has {trials} trials"}
"""
SILENT = """
language: en-US
words: {keyed: k ˈiː d, cooed: k ˈuː d}
talkers: [{face: man, voice: "espeak:en-us"}]
parts:
  - conditions: [{name: unchanged, show: face}, {name: filmed, show: recording}]
  - mixed: true
    conditions:
      - {name: DF 1, show: face, clear: 1, lengthen: true}
      - {name: DF 3, show: face, clear: 3, lengthen: true}
      - {name: filmed DF 3, show: recording, clear: 3, lengthen: true}
answers: {seconds: 30, confidence: true}
practice_trials: 0
pause_seconds: 0
"""


def design_of(text, **changes):
    return build(Design, yaml.safe_load(text) | changes, "design")


@pytest.fixture(scope="session")
def jspsych(need, tmp_path_factory):
    need("npm")
    need("espeak-ng")
    folder = tmp_path_factory.mktemp("jspsych")
    for name, content in jspsych_files(None).items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(scope="session")
def noisy(jspsych, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    return folder, make(design_of(NOISY), folder, jspsych=jspsych)


@pytest.fixture(scope="session")
def silent(jspsych, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    return folder, make(design_of(SILENT), folder, jspsych=jspsych, post_to="./answers")


@pytest.fixture
def perception(capsys):
    """Run the command in this process, and give its status, standard output and standard error."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run
