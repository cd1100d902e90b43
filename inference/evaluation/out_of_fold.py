"""Each file graded by the model that never saw its fold."""

from dataclasses import dataclass
from pathlib import Path

import torch
from tqdm import tqdm

from inference.corpus import CorpusFile
from inference.grading.features import Features, Reading
from inference.grading.grader import Grader
from inference.grading.head import Estimate
from inference.notes import Array
from inference.performance import Performance, read_performance


@dataclass(frozen=True)
class Prediction:
    file: CorpusFile
    performance: Performance
    reading: Reading
    features: Features
    grader: Grader
    vector: Array  # comparable only within its fold
    estimate: Estimate

    @property
    def truth(self) -> int:
        assert self.file.level is not None
        return self.file.level

    @property
    def is_doubted(self) -> bool:
        return self.grader.head.doubts(self.estimate)


def predict_out_of_fold(
    files: list[CorpusFile], weights: Path, device: torch.device
) -> list[Prediction]:
    graders = {fold: Grader.load(weights, device, fold) for fold in {file.fold for file in files}}
    predictions = []
    for file in tqdm(files, "Grading out of fold", leave=False, disable=None):
        grader, performance = graders[file.fold], read_performance(file.path)
        reading = Reading.of(performance.notes)
        features = Features.of(reading)
        vector = grader.embed(features)
        estimate = grader.head.estimate(vector)
        predictions.append(
            Prediction(file, performance, reading, features, grader, vector, estimate)
        )
    return predictions
