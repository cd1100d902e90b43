"""The grader's out-of-fold levels, beside the predictions that the paper's authors published."""

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Container
from pathlib import Path

import numpy as np

from inference.evaluation.metrics import Agreement, bootstrap
from inference.evaluation.out_of_fold import Prediction

PAPER_MODELS = {
    "cqt": "paper, CQT",
    "piano_roll": "paper, piano roll",
    "multimodal": "paper, multimodal",
}
ENOUGH_PIECES = 30
CAVEAT = (
    "The comparison flatters Gradus: the paper's models heard transcribed videos,\n"
    "and were trained for a wider, evenly spread repertoire."
)


def report(predictions: list[Prediction], psyllabus: Path) -> str:
    sections = [
        _breakdown("By level", predictions, lambda each: f"{each.truth:2}", fewest=1),
        _breakdown("By era", predictions, lambda each: each.file.era),
    ]
    if (listed := psyllabus / "women_composers.json").is_file():
        by_women = json.loads(listed.read_bytes())
        women = {each.file.composer for each in predictions if each.file.psyllabus_key in by_women}
        sections.append(
            _breakdown(
                "By composer",
                predictions,
                lambda p: "women" if p.file.composer in women else "others",
            )
        )
    sections += [_ranges(predictions), _table("All labelled pieces", predictions, {})]
    paper = _papers_predictions(psyllabus)
    if shared := [each for each in predictions if each.file.psyllabus_key in paper]:
        rivals = {
            name: [float(paper[each.file.psyllabus_key][column]) for each in shared]
            for column, name in PAPER_MODELS.items()
        }
        sections += _validation(predictions, paper)
        sections += [_table("Pieces that the paper also predicted", shared, rivals), CAVEAT]
    return "\n\n".join(sections)


def report_on_new_composers(predictions: list[Prediction], psyllabus: Path) -> str:
    if not predictions:
        return "Composers cannot be held out: one wrote all the labelled pieces."
    sections = [
        "Each piece graded by a model that saw nothing by its composer.",
        _breakdown("By level", predictions, lambda each: f"{each.truth:2}", fewest=1),
        _breakdown("By composer", predictions, _composer_namer(predictions)),
        _ranges(predictions),
        _table("All labelled pieces, composers held out", predictions, {}),
    ]
    if paper := _papers_predictions(psyllabus):
        sections += _validation(predictions, paper)
    return "\n\n".join(sections)


def _composer_namer(predictions: list[Prediction]) -> Callable[[Prediction], str]:
    pieces = Counter(each.file.composer for each in predictions)
    names = {name: name.split()[-1] for name in pieces if name and pieces[name] >= ENOUGH_PIECES}
    return lambda each: names.get(each.file.composer, "the rest")


def _papers_predictions(psyllabus: Path) -> dict[str, dict[str, str]]:
    published = psyllabus / "paper_predictions.csv"
    if not published.is_file():
        return {}
    with published.open(encoding="utf-8-sig", newline="") as file:
        return {row["psyllabus_key"]: row for row in csv.DictReader(file)}


def _validation(predictions: list[Prediction], paper: Container[str]) -> list[str]:
    others = [each for each in predictions if each.file.psyllabus_key not in paper]
    title = "Validation pieces, which the paper did not predict"
    return [_table(title, others, {})] if others else []


def _table(title: str, predictions: list[Prediction], rivals: dict[str, list[float]]) -> str:
    truth, groups = [each.truth for each in predictions], [each.file.group for each in predictions]
    lines = [
        f"{title}: {len(truth):,}",
        f"{'':26}{'tau-c':>7}{'MSE':>7}{'exact':>8}{'within one':>12}   95%: tau-c, MSE",
    ]
    ours = {"Gradus, cross-validated": [each.estimate.level for each in predictions]}
    for name, levels in (rivals | ours).items():
        found, (low, high) = Agreement.between(truth, levels), bootstrap(truth, levels, groups)
        lines.append(
            f"{name:26}{found.tau_c:7.3f}{found.mse:7.2f}{found.exact:8.1%}{found.within_one:12.1%}"
            f"   {low.tau_c:.3f}–{high.tau_c:.3f}  {low.mse:.2f}–{high.mse:.2f}"
        )
    return "\n".join(lines)


def _breakdown(
    title: str,
    predictions: list[Prediction],
    name_of: Callable[[Prediction], str],
    fewest: int = ENOUGH_PIECES,
) -> str:
    groups = defaultdict(list)
    for each in predictions:
        groups[name_of(each)].append((each.truth, each.estimate.level))
    lines = [f"{title:16}{'pieces':>7}{'bias':>7}{'MSE':>7}{'within one':>12}{'tau-c':>7}"]
    for name, pairs in sorted(groups.items()):
        truth, levels = np.transpose(pairs)
        row, found = f"{name:16}{len(pairs):7}", Agreement.between(truth, levels)
        tau_c = f"{found.tau_c:7.3f}" if np.isfinite(found.tau_c) else ""
        figures = f"{np.mean(levels - truth):+7.2f}{found.mse:7.2f}{found.within_one:12.1%}{tau_c}"
        lines.append(row + (figures if len(pairs) >= fewest else "   too few to say"))
    return "\n".join(lines)


def _ranges(predictions: list[Prediction]) -> str:
    rows = [(p.estimate.low, p.truth, p.estimate.high, p.estimate.level) for p in predictions]
    low, truth, high, level = np.transpose(rows)
    held, error = (low <= truth) & (truth <= high), np.abs(level - truth)
    bands = {
        f"{first}–{last}": (truth >= first) & (truth <= last)
        for first, last in ((0, 3), (4, 7), (8, 10))
    }
    by_band = ", ".join(
        f"{held[band].mean():.0%} at {name}" for name, band in bands.items() if band.any()
    )
    lines = [
        f"The 80% range holds the true level for {held.mean():.1%} of pieces ({by_band}),",
        f"and is {np.mean(high - low + 1):.2f} levels wide on average.",
    ]
    doubted = np.array([each.is_doubted for each in predictions])
    if 0 < doubted.mean() < 1:
        ratio = error[doubted].mean() / error[~doubted].mean()
        lines.append(
            f"{doubted.mean():.0%} are flagged, with {ratio:.2f} times the error of the rest."
        )
    return "\n".join(lines)
