"""Training the grader: once without each fold, to measure it, and once on everything, to ship."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from tqdm import tqdm

from inference.checkpoints import save_checkpoint
from inference.corpus import CorpusFile
from inference.grading.encoder import MEMBERS, Encoder
from inference.grading.features import Features
from inference.grading.grader import Grader, embed, encoder_path, head_path
from inference.grading.head import Head
from inference.training.calibration import calibrated
from inference.training.examples import Examples
from inference.training.objective import Objective
from inference.training.resume import Resumable
from inference.training.takes import Takes, prepare_takes

SAVE_EVERY = 200


@dataclass(frozen=True)
class Recipe:
    steps: int = 1500
    seed: int = 0
    width: int = 8
    passage_share: float = 0.2  # of the score; the overview has the rest


def train_grader(
    corpus: list[CorpusFile], out: Path, checkpoints: Path, recipe: Recipe, device: torch.device
) -> None:
    takes = prepare_takes(corpus, checkpoints / "takes.pickle", recipe.seed)
    folds = sorted({file.fold for file in corpus})
    for fold in (*folds, None):
        examples = Examples([file for file in corpus if file.fold != fold], takes, device)
        encoder, head = fit(
            examples, recipe, checkpoints / ("all" if fold is None else f"fold{fold}")
        )
        save_checkpoint(encoder_path(out, fold), encoder.state_dict(), encoder.settings)
        head.save(head_path(out, fold))

    outcomes = {
        fold: _outcomes(Grader.load(out, device, fold), corpus, takes, fold) for fold in folds
    }
    for fold in (*folds, None):
        elsewhere = [outcome for other in folds if other != fold for outcome in outcomes[other]]
        calibrated(Head.load(head_path(out, fold)), elsewhere).save(head_path(out, fold))


def fit(examples: Examples, recipe: Recipe, checkpoints: Path) -> tuple[Encoder, Head]:
    """The halves learn apart. Together, the quicker one would leave the other nothing to learn."""
    torch.manual_seed(recipe.seed)
    originals = [takes[0] for takes in examples.takes]
    encoder = Encoder(originals[0].steps.shape[1], len(originals[0].whole), recipe.width)
    encoder.passages.standardise.fit(
        torch.from_numpy(np.concatenate([take.steps for take in originals]))
    )
    encoder.overview.standardise.fit(examples.wholes(originals).cpu())
    encoder.to(examples.device)

    def passages(takes: list[Features], rng: Generator) -> tuple[Tensor, ...]:
        return examples.excerpts(takes, rng)

    def overview(takes: list[Features], rng: Generator) -> tuple[Tensor, ...]:
        return (examples.wholes(takes),)

    lessons = (
        Lesson(encoder.passages, passages, members=2, pieces=16, steps=recipe.steps),
        Lesson(encoder.overview, overview, members=MEMBERS, pieces=48, steps=recipe.steps),
    )
    (passage_weights, passage_bias), (overview_weights, overview_bias) = (
        lesson.teach(examples, checkpoints, recipe.seed).mean_score() for lesson in lessons
    )
    share = recipe.passage_share
    weights = torch.cat([share * passage_weights, (1 - share) * overview_weights])
    bias = share * passage_bias + (1 - share) * overview_bias

    _centre_vectors(encoder.eval(), originals, examples.device)
    return encoder, Head(
        (weights * encoder.spread).tolist(), float(bias + weights @ encoder.centre)
    )


@dataclass(frozen=True)
class Lesson:
    half: nn.Module
    inputs: Callable[[list[Features], Generator], tuple[Tensor, ...]]
    members: int
    pieces: int  # in a batch, each in two takes
    steps: int

    def teach(self, examples: Examples, checkpoints: Path, seed: int) -> Objective:
        name = type(self.half).__name__
        objective = Objective(self.members, int(examples.labels.composer.max()) + 1).to(
            examples.device
        )
        learners = nn.ModuleList([self.half, objective]).train()
        optimiser = torch.optim.AdamW(learners.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, self.steps, pct_start=0.1)
        run = Resumable(
            checkpoints / f"{name}.pt", learners=learners, optimiser=optimiser, schedule=schedule
        )
        for step in tqdm(
            range(run.restore(), self.steps), f"{checkpoints.name}: {name}", mininterval=5
        ):
            rng = np.random.default_rng([seed, step])
            takes, labels = examples.draw(self.pieces, rng)
            optimiser.zero_grad()
            objective(self.half(*self.inputs(takes, rng)), labels).backward()
            nn.utils.clip_grad_norm_(learners.parameters(), 2.0)
            optimiser.step()
            schedule.step()
            if (step + 1) % SAVE_EVERY == 0 or step + 1 == self.steps:
                run.save(step + 1)
        return objective


def _centre_vectors(encoder: Encoder, pieces: list[Features], device: torch.device) -> None:
    """Centre the vector and give its halves equal spread, so that both count in a cosine."""
    sample = pieces[:: len(pieces) // 400 + 1]
    vectors = torch.from_numpy(np.stack([embed(encoder, piece, device) for piece in sample])).to(
        device
    )
    encoder.centre = vectors.mean(dim=0)
    halves = (vectors - encoder.centre).chunk(2, dim=1)
    encoder.spread = torch.cat([half.std().expand(half.shape[1]) for half in halves])


def _outcomes(
    grader: Grader, corpus: list[CorpusFile], takes: Takes, fold: int
) -> list[tuple[float, int]]:
    return [
        (grader.head.score(grader.embed(takes[file.name][0])), file.level)
        for file in corpus
        if file.fold == fold and file.primary and file.level is not None
    ]
