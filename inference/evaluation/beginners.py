"""The grader on what most users bring: first tunes, teaching pieces, new music, learners' takes."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from scipy.stats import kendalltau

from inference import limits
from inference.corpus import CorpusFile
from inference.doubts import Doubt
from inference.eras import Era
from inference.evaluation.out_of_fold import graders_without
from inference.grading.embedding import Embedding
from inference.grading.features import Features, Reading
from inference.grading.grader import Grader
from inference.held_out import by_fold
from inference.notes import Notes
from inference.performance import read_performance
from inference.supplements import EASY_AND_MODERN, STYLES, read_all_notes
from inference.training.simplifying import SIMPLIFIERS
from inference.training.takes import SHORT

NOTICEABLE = 0.1  # levels


class Judge:
    """Grades each file by the model that never saw its fold."""

    def __init__(self, files: list[CorpusFile], weights: Path, device: torch.device) -> None:
        self.graders = graders_without(by_fold(files), weights, device)

    def level(self, file: CorpusFile, notes: Notes) -> float:
        return _level(self.graders[file], notes)

    def doubts(self, file: CorpusFile, notes: Notes) -> list[Doubt]:
        return self.graders[file].head.doubts(_embedding(self.graders[file], notes))


def report(data: Path, weights: Path, device: torch.device) -> str:
    notes = read_all_notes(data)
    judge = Judge(list(notes), weights, device)
    return "\n".join(
        [
            "Each file graded by the model that never saw its fold.",
            *_first_tunes(notes, judge),
            *_easy_and_modern(notes, judge),
            *_styles(notes, judge),
            *_made_easier(notes, judge),
            *_learners(data / "learners", Grader.load(weights, device)),
        ]
    )


def _first_tunes(notes: dict[CorpusFile, Notes], judge: Judge) -> Iterator[str]:
    graded = [(f.tier, judge.level(f, notes[f])) for f in notes if f.tier is not None]
    if graded:
        tiers, levels = np.transpose(graded)
        first, tau_c = levels[tiers <= 1], kendalltau(tiers, levels, variant="c").statistic
        yield f"First tunes: {np.sum(first >= 1.5)} of {len(first)} in tiers 0 and 1 reach 1.5."
        yield f"  Tau-c with the tiers, over all {len(tiers)}: {tau_c:.2f}."


def _easy_and_modern(notes: dict[CorpusFile, Notes], judge: Judge) -> Iterator[str]:
    errors = defaultdict(list)
    for file in notes:
        if file.source == EASY_AND_MODERN and file.level is not None:
            kind = "Living composers' pieces" if file.era == Era.MODERN else "Teaching pieces"
            errors[kind].append(judge.level(file, notes[file]) - file.level)
    for kind, each in errors.items():
        mean, squared = np.mean(each), np.mean(np.square(each))
        yield f"{kind} ({len(each)}): mean error {mean:+.2f}, MSE {squared:.2f}."


def _styles(notes: dict[CorpusFile, Notes], judge: Judge) -> Iterator[str]:
    if doubts := [judge.doubts(file, notes[file]) for file in notes if file.source == STYLES]:
        share = np.mean([Doubt.UNFAMILIAR in each for each in doubts])
        yield f"Pop, film and game music ({len(doubts)}): {share:.0%} flagged as unfamiliar."


def _made_easier(notes: dict[CorpusFile, Notes], judge: Judge) -> Iterator[str]:
    rng, rises = np.random.default_rng(1), defaultdict(list)
    for file in notes:
        if file.primary and len(notes[file]) < SHORT:
            reading = Reading.of(notes[file], judge.graders[file].hands)
            level = judge.level(file, notes[file])
            for way, simplify in SIMPLIFIERS.items():
                easier = simplify(reading.notes, reading.right, rng)
                if len(easier) >= limits.MIN_NOTES:
                    rises[way].append(judge.level(file, easier) - level)
    for way, each in rises.items():
        harder = np.mean(np.array(each) > NOTICEABLE)
        yield f"Made easier, {way} ({len(each)}): {np.mean(each):+.2f}; {harder:.1%} are harder."


def _learners(folder: Path, grader: Grader) -> Iterator[str]:
    """No model is trained on these."""
    for piece in sorted(folder.glob("*/")):
        takes = [path for path in piece.glob("*.mid") if not path.stem.endswith("-annot")]
        if levels := [_level(grader, read_performance(path).notes) for path in takes]:
            low, high = min(levels), max(levels)
            yield f"{piece.name}, {len(levels)} takes: {low:.2f} to {high:.2f} ({high - low:.2f})."


def _level(grader: Grader, notes: Notes) -> float:
    return grader.head.estimate(_embedding(grader, notes)).level


def _embedding(grader: Grader, notes: Notes) -> Embedding:
    return grader.embed(Features.of(Reading.of(notes, grader.hands)))
