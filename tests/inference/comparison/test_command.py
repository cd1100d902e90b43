import json

import pytest
from click.testing import CliRunner

from inference.comparison.spots import STRICTNESS
from inference.evaluation import learners
from inference.readers.midi import write_midi
from inference.rendering.sample import minuet_score
from portal.cli import main
from tests.learning import SCORE, TAKE
from tests.music import study, write_wav


def gradus(*arguments):
    return CliRunner().invoke(main, ["compare", *map(str, arguments)], catch_exceptions=False)


def test_the_sample_take_has_its_three_slips_and_bad_files_stop_nothing(tmp_path):
    write_midi(study(2), tmp_path / "other.mid")
    quiet = write_wav(tmp_path / "quiet.wav", [0.0] * 100_000)
    given = [tmp_path / "missing.mid", quiet, TAKE, tmp_path / "other.mid"]
    run = gradus(SCORE, *given, "--json")
    missing, silent, good, other = lines = [json.loads(line) for line in run.stdout.splitlines()]
    assert [line["file"] for line in lines] == list(map(str, given))
    assert good["tempo"] == pytest.approx(96, abs=1)
    assert [(spot["kind"], spot["bars"]) for spot in good["spots"]] == [
        ("wrong-notes", "7"),
        ("hesitation", "8–9"),
        ("restart", "14"),
    ]
    assert "No such file" in missing["error"]
    assert "silent" in silent["error"]
    assert "another piece" in other["error"]
    assert run.exit_code == 1


def test_without_json_it_speaks():
    run = gradus(SCORE, SCORE)
    assert run.exit_code == 0
    assert run.stdout.splitlines() == [
        f"{SCORE}: You played the whole piece, at about 120 crotchets a minute.",
        "  It flowed from start to finish with no slip that stood out, and the pulse was steady.",
    ]


def test_a_score_that_cannot_be_read_is_named(tmp_path):
    (tmp_path / "empty.mid").touch()
    run = gradus(tmp_path / "empty.mid", SCORE)
    assert (run.exit_code, run.stdout) == (1, "")
    assert "empty.mid: The file is empty." in run.stderr


def test_the_sample_score_is_the_one_that_its_module_writes():
    assert SCORE.read_text(encoding="utf-8") == minuet_score()


def test_the_spots_in_learners_takes_are_where_listeners_marked_mistakes(data):
    judged = [(take, take.slips()) for take in learners.read_takes(data / "learners")]
    found = learners.tally(judged, STRICTNESS)
    assert found.marks == 57
    assert found.recall > 0.75
    assert found.precision > 0.55
    assert found.spot_seconds / found.seconds < 0.12
