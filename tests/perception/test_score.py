import csv
import json
import re
from itertools import combinations
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

from bench.perception import inference
from bench.perception.design import read_design
from bench.perception.key import Key
from bench.perception.results import read_results
from bench.perception.stimuli import scored_stimuli


def key_of(name):
    design = read_design(Path(name))
    return Key("ours", design, scored_stimuli(design))


VISEMES, CLEAR = key_of("visemes.yaml"), key_of("clear.yaml")


def result(key, viewer, is_right=lambda clip: True):
    """A viewer whose wrong answer is always the design's next word."""
    words, trials = list(key.design.words), []
    for name, clip in key.clips.items():
        right = is_right(clip)
        answer = words[(words.index(clip.word) + (not right)) % len(words)]
        rating = {"confidence": 4 if right else 2} if key.design.answers.confidence else {}
        trials.append({"clip": name, "answer": answer, "ms": 900, "plays": 1, **rating})
    header = {"study": key.study, "run": f"r-{viewer}", "viewer": viewer, "started": "today"}
    return {**header, "failed_sound_checks": 0, "trials": trials}


def scored(perception, folder, key, results):
    key.save(folder)
    (folder / "all.txt").write_text("\n".join(map(json.dumps, results)))
    status, printed, problems = perception("score", folder, folder / "all.txt")
    assert (status, problems) == (0, "")
    tables = {
        path.stem: list(csv.DictReader(path.read_text().splitlines()))
        for path in folder.glob("scores/*.csv")
    }

    def row(table, **wanted):
        (found,) = (each for each in tables[table] if wanted.items() <= each.items())
        return found

    return printed, row


def test_the_first_papers_measures_are_recovered(perception, tmp_path):
    known = {"sound alone": 3, "simple visemes": 9, "context visemes": 15, "real talker": 21}
    rank = {word: n for n, word in enumerate(VISEMES.design.words)}
    results = [
        result(VISEMES, f"v{n}", lambda clip, n=n: rank[clip.word] < known[clip.condition] + n - 2)
        for n in range(5)
    ]
    printed, row = scored(perception, tmp_path, VISEMES, results)

    def score(measure, condition):
        return row("scores", measure=measure, condition=condition, snr_db="-18")

    for condition, right in known.items():
        accuracy = score("accuracy", condition)
        assert float(accuracy["value"]) == pytest.approx(right / 27)
        assert float(accuracy["low"]) < right / 27 < float(accuracy["high"])
    errors_by_ear = np.array([26, 25, 24, 23, 22])
    rvc = score("RVC", "context visemes")
    assert (float(rvc["value"]), rvc["paper"]) == (
        pytest.approx(np.mean(1 - 6 / errors_by_ear)),
        "0.91",
    )
    assert float(score("gain", "real talker")["value"]) == pytest.approx(18 / 27)
    contribution = score("visual contribution", "simple visemes")
    assert float(contribution["value"]) == pytest.approx(np.mean(6 / errors_by_ear))

    test = row("tests", condition="context visemes", than="simple visemes", snr_db="-12")
    orders = len(list(combinations(range(10), 5)))
    assert (float(test["u"]), float(test["p"])) == (25, pytest.approx(1 / orders))
    assert float(test["holm_p"]) == pytest.approx(18 / orders)
    assert test["paper"] == "p < 0.001, U = 1260"
    confusion = row("confusions", condition="real talker", snr_db="-24", word="rurru")
    assert (confusion["answer"], confusion["count"]) == ("pipi", "5")
    assert "Viewers: 5" in printed
    assert all(
        Image.open(tmp_path / f"scores/{name}.png").width for name in ("scores", "confusions")
    )


def test_the_second_papers_measures_are_recovered_from_one_viewer(perception, tmp_path):
    tense = CLEAR.design.groups["tense"]
    _, row = scored(perception, tmp_path, CLEAR, [result(CLEAR, "a", lambda c: c.word in tense)])

    def value(measure, group):
        return float(row("scores", measure=measure, group=group, condition="DF 2")["value"])

    assert [value("accuracy", group) for group in ("all", "tense", "lax")] == [0.5, 1, 0]
    assert (value("confidence if right", "all"), value("confidence if wrong", "all")) == (4, 2)


def test_one_viewers_interval_is_the_exact_binomial_one():
    assert inference.proportion([0.0], 10)[1:3] == pytest.approx((0, 1 - 0.025**0.1))
    assert inference.proportion([0.5], 10)[1:3] == pytest.approx((0.187, 0.813), abs=0.001)


@pytest.mark.parametrize(("accuracy", "viewers"), [(0.05, 20), (0.5, 5), (0.8, 40)])
def test_intervals_hold_the_true_accuracy_of_viewers_who_differ(accuracy, viewers):
    rng = np.random.default_rng(0)
    skills = rng.beta(10 * accuracy, 10 * (1 - accuracy), (300, viewers))
    estimates = [inference.proportion(shares, 27) for shares in rng.binomial(27, skills) / 27]
    assert 0.9 < np.mean([each.low <= accuracy <= each.high for each in estimates]) < 0.995


def test_holms_adjustment_keeps_the_order_of_the_tests():
    assert inference.holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_each_file_that_cannot_be_scored_is_named(perception, tmp_path):
    def changed(viewer, **last):
        record = result(CLEAR, viewer)
        record["trials"][-1] |= last
        return json.dumps(record)

    good = json.dumps(result(CLEAR, "good"))
    files = {
        "a-good": (good, None),
        "copy": (good, "is a copy"),
        "other": (good.replace("ours", "theirs"), "is from another study"),
        "short": (json.dumps(result(CLEAR, "b") | {"trials": []}), "is incomplete: b answered 0"),
        "unrated": (changed("c", confidence=None), "is incomplete: c answered 215 of 216"),
        "cut": (json.dumps(result(CLEAR, "d"), indent=1)[:900], "is incomplete or damaged"),
        "empty": ("", "is not a result"),
        "notes": ('{"a": 1}', "is not a result"),
        "twice": (
            changed("e", clip=next(iter(CLEAR.clips))),
            "trial 216 has an unknown or repeated",
        ),
        "odd": (changed("f", answer="cow"), "trial 216 has 'cow', which was not offered"),
        "formula": (changed("=1+1"), "its viewer or run has no valid code"),
        "edited": (changed("g"), "differs from another copy"),
        "original": (changed("g", answer="kid"), "differs from another copy"),
    }
    CLEAR.save(tmp_path)
    (tmp_path / "in").mkdir()
    for name, (content, _) in files.items():
        (tmp_path / "in" / name).write_text(content)
    runs, problems = read_results([tmp_path / "in"], CLEAR)
    assert [run.viewer for run in runs] == ["good"]
    assert len(problems) == len(files) - 1
    for name, (_, reason) in files.items():
        assert not reason or re.search(f"{name}(, line 1)?: {reason}", "\n".join(problems)), name

    (tmp_path / "\x1b[2J").write_text("")
    status, _, error = perception("score", tmp_path, tmp_path / "in/other", tmp_path / "\x1b[2J")
    assert status == 2
    assert "another study" in error
    assert "\x1b" not in error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_results_are_read_however_they_were_saved(tmp_path, encoding):
    records = [result(CLEAR, viewer) for viewer in "abc"]
    records[0] |= {"added by the host": 1, "failed_sound_checks": 0.0}
    text = f"Our results\n\n{json.dumps(records[0], indent=2)}\n{json.dumps(records[1:])}\n"
    (tmp_path / "all.txt").write_text(text, encoding, newline="\r\n")
    runs, problems = read_results([tmp_path / "all.txt"], CLEAR)
    assert ([run.viewer for run in runs], problems) == (list("abc"), [])


def test_jatos_s_archive_gives_a_reloaded_run_once(tmp_path):
    whole = result(CLEAR, "jatos-1")
    with ZipFile(tmp_path / "results.jrzip", "w") as archive:
        archive.writestr("metadata.json", '{"data": []}')
        for number, record in enumerate([whole | {"trials": whole["trials"][:24]}, whole]):
            archive.writestr(f"study_result_1/comp-result_{number}/data.txt", json.dumps(record))
    (run,), (problem,) = read_results([tmp_path / "results.jrzip"], CLEAR)
    assert len(run.trials) == 216
    assert "comp-result_0/data.txt, line 1: is incomplete" in problem
    assert "is scored from" in problem
