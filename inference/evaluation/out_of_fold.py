"""Each file graded by the model that never saw its fold, or its composer."""

from dataclasses import dataclass, replace
from pathlib import Path

import torch
from tqdm import tqdm

from inference.corpus import CorpusFile
from inference.grading.embedding import Embedding
from inference.grading.features import Features, Reading
from inference.grading.grader import Grader
from inference.grading.head import Estimate
from inference.held_out import HeldOut, by_fold
from inference.performance import Performance, read_performance


@dataclass(frozen=True)
class Prediction:
    file: CorpusFile
    performance: Performance
    reading: Reading
    features: Features
    grader: Grader
    embedding: Embedding  # comparable only with others from the same grader
    estimate: Estimate

    @property
    def truth(self) -> int:
        assert self.file.level is not None
        return self.file.level

    @property
    def is_doubted(self) -> bool:
        return bool(self.grader.head.doubts(self.embedding))


def predict_out_of_fold(
    files: list[CorpusFile], weights: Path, device: torch.device
) -> list[Prediction]:
    graders = graders_without(by_fold(files), weights, device)
    predictions = []
    for file in tqdm(files, "Grading out of fold", leave=False, disable=None):
        grader, performance = graders[file], read_performance(file.path)
        reading = Reading.of(performance.notes, grader.hands)
        features = Features.of(reading)
        embedding = grader.embed(features)
        estimate = grader.head.estimate(embedding)
        predictions.append(
            Prediction(file, performance, reading, features, grader, embedding, estimate)
        )
    return predictions


def predict_again(
    predictions: list[Prediction], parts: HeldOut, weights: Path, device: torch.device
) -> list[Prediction]:
    """Grades the same files by the models that were trained without `parts`."""
    graders, again = graders_without(parts, weights, device), []
    for each in predictions:
        if grader := graders.get(each.file):
            embedding = grader.embed(each.features)
            estimate = grader.head.estimate(embedding)
            again.append(replace(each, grader=grader, embedding=embedding, estimate=estimate))
    return again


def graders_without(
    parts: HeldOut, weights: Path, device: torch.device
) -> dict[CorpusFile, Grader]:
    """Gives each file the grader that was trained without its part."""
    graders = {name: Grader.load(weights, device, name) for name in parts}
    return {file: graders[name] for name, files in parts.items() for file in files}
