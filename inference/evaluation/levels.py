"""The grader's out-of-fold levels, beside the predictions that the paper's authors published."""

import csv
from pathlib import Path

import numpy as np

from inference.evaluation.metrics import Agreement
from inference.evaluation.out_of_fold import Prediction

PAPER_MODELS = {
    "cqt": "paper, CQT",
    "piano_roll": "paper, piano roll",
    "multimodal": "paper, multimodal",
}
CAVEAT = (
    "The comparison flatters Gradus: the paper's models heard transcribed videos,\n"
    "and were trained for a wider, evenly spread repertoire."
)


def report(predictions: list[Prediction], paper_predictions: Path) -> str:
    sections = [_table("All labelled pieces", predictions, {})]
    if paper_predictions.is_file():
        with paper_predictions.open(encoding="utf-8-sig", newline="") as file:
            paper = {row["psyllabus_key"]: row for row in csv.DictReader(file)}
        if shared := [each for each in predictions if each.file.psyllabus_key in paper]:
            rivals = {
                name: [float(paper[each.file.psyllabus_key][column]) for each in shared]
                for column, name in PAPER_MODELS.items()
            }
            sections.append(
                f"{_table('Pieces that the paper also predicted', shared, rivals)}\n{CAVEAT}"
            )
    return "\n\n".join([*sections, _ranges(predictions)])


def _table(title: str, predictions: list[Prediction], rivals: dict[str, list[float]]) -> str:
    truth = [each.file.level or 0 for each in predictions]
    lines = [
        f"{title}: {len(truth):,}",
        f"{'':26}{'tau-c':>7}{'MSE':>7}{'exact':>8}{'within one':>12}",
    ]
    ours = {"Gradus, cross-validated": [each.estimate.level for each in predictions]}
    for name, levels in (rivals | ours).items():
        found = Agreement.between(truth, levels)
        lines.append(
            f"{name:26}{found.tau_c:7.3f}{found.mse:7.2f}{found.exact:8.1%}{found.within_one:12.1%}"
        )
    return "\n".join(lines)


def _ranges(predictions: list[Prediction]) -> str:
    low, truth, high = np.array(
        [(p.estimate.low, p.file.level, p.estimate.high) for p in predictions]
    ).T
    held = (low <= truth) & (truth <= high)
    bands = [
        (f"{first}–{last}", (truth >= first) & (truth <= last))
        for first, last in ((0, 3), (4, 7), (8, 10))
    ]
    by_band = ", ".join(
        f"{held[band].mean():.0%} at levels {name}" for name, band in bands if band.any()
    )
    return (
        f"The 80% range holds the true level for {held.mean():.0%} of pieces ({by_band}),\n"
        f"and is {np.mean(high - low + 1):.1f} levels wide on average."
    )
