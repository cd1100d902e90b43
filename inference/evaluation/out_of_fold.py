"""Each file graded by the model that never saw its fold."""

from dataclasses import dataclass
from pathlib import Path

import torch
from tqdm import tqdm

from inference.corpus import CorpusFile
from inference.grading.features import Features
from inference.grading.grader import Grader
from inference.grading.head import Estimate
from inference.midi import read_midi
from inference.notes import Array


@dataclass(frozen=True)
class Prediction:
    file: CorpusFile
    features: Features
    vector: Array  # comparable only within its fold
    estimate: Estimate


def predict_out_of_fold(
    files: list[CorpusFile], weights: Path, device: torch.device
) -> list[Prediction]:
    graders = {fold: Grader.load(weights, device, fold) for fold in {file.fold for file in files}}
    predictions = []
    for file in tqdm(files, "Grading out of fold", leave=False, disable=None):
        grader, features = graders[file.fold], Features.of(read_midi(file.path))
        vector = grader.embed(features)
        predictions.append(Prediction(file, features, vector, grader.head.estimate(vector)))
    return predictions
