"""Training the grader: once without each fold, to measure it, and once on everything, to ship."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from tqdm import tqdm

from inference.checkpoints import save_checkpoint
from inference.corpus import CorpusFile
from inference.grading.encoder import MEMBERS, OVERVIEW, PARTS, PASSAGES, Encoder
from inference.grading.features import Features
from inference.grading.grader import Grader, embed, encoder_path, head_path
from inference.grading.head import NOTE_COUNT_INDEX, Head
from inference.levels import VECTOR_SIZE
from inference.training.calibration import Outcome, calibrate
from inference.training.examples import Examples
from inference.training.objective import Objective
from inference.training.resume import Resumable
from inference.training.takes import Takes, prepare_takes

SAVE_EVERY = 200
SAY = (4.0, 8.0, 5.0, 1.5)  # the usual length of each of the vector's `PARTS`


@dataclass(frozen=True)
class Recipe:
    steps: int = 1000
    seed: int = 0
    width: int = 8
    passage_share: float = 0.15  # of the score; the overview has the rest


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
        head = replace(Head.load(head_path(out, fold)), calibration=calibrate(elsewhere))
        head.save(head_path(out, fold))


def fit(examples: Examples, recipe: Recipe, checkpoints: Path) -> tuple[Encoder, Head]:
    """The halves learn apart. Together, the quicker one would leave the other nothing to learn."""
    torch.manual_seed(recipe.seed)
    originals = [takes[0] for takes in examples.takes]
    first = originals[0]
    encoder = Encoder(first.steps.shape[1], len(first.whole), len(first.idiom), recipe.width)
    encoder.passages.standardise.fit(
        torch.from_numpy(np.concatenate([take.steps for take in originals]))
    )
    encoder.overview.standardise.fit(examples.overalls(originals).cpu())
    encoder.to(examples.device)

    lessons = (
        Lesson(encoder.passages, PASSAGES, examples.excerpts, members=2, pieces=16),
        Lesson(
            encoder.overview,
            OVERVIEW,
            lambda takes, _: (examples.overalls(takes),),
            MEMBERS,
            pieces=48,
        ),
    )
    passages, overview = (lesson.teach(examples, recipe, checkpoints) for lesson in lessons)
    encoder.era.load_state_dict(overview.era.state_dict())
    _balance_vector(encoder.eval(), originals, examples.device)

    (passage_weights, passage_bias), (overview_weights, overview_bias) = (
        passages.mean_score(),
        overview.mean_score(),
    )
    share = recipe.passage_share
    weights = torch.cat([share * passage_weights, (1 - share) * overview_weights])
    weights = nn.functional.pad(weights, (0, VECTOR_SIZE - len(weights)))
    bias = share * passage_bias + (1 - share) * overview_bias + weights @ encoder.centre
    return encoder, Head((weights * encoder.spread).tolist(), float(bias))


@dataclass(frozen=True)
class Lesson:
    half: nn.Module
    size: int
    inputs: Callable[[list[Features], Generator], tuple[Tensor, ...]]
    members: int
    pieces: int  # in a batch, each in two takes

    def teach(self, examples: Examples, recipe: Recipe, checkpoints: Path) -> Objective:
        name = type(self.half).__name__
        objective = Objective(self.size, self.members, int(examples.labels.composer.max()) + 1).to(
            examples.device
        )
        learners = nn.ModuleList([self.half, objective]).train()
        optimiser = torch.optim.AdamW(learners.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, recipe.steps, pct_start=0.1)
        run = Resumable(
            checkpoints / f"{name}.pt", learners=learners, optimiser=optimiser, schedule=schedule
        )
        for step in tqdm(
            range(run.restore(), recipe.steps), f"{checkpoints.name}: {name}", mininterval=5
        ):
            rng = np.random.default_rng([recipe.seed, step])
            takes, labels = examples.draw(self.pieces, rng)
            optimiser.zero_grad()
            objective(self.half(*self.inputs(takes, rng)), labels).backward()
            nn.utils.clip_grad_norm_(learners.parameters(), 2.0)
            optimiser.step()
            schedule.step()
            if (step + 1) % SAVE_EVERY == 0 or step + 1 == recipe.steps:
                run.save(step + 1)
        return objective


def _balance_vector(encoder: Encoder, pieces: list[Features], device: torch.device) -> None:
    """Centre the vector, and give each of its parts its say in a cosine."""
    sample = pieces[:: len(pieces) // 400 + 1]
    vectors = torch.from_numpy(np.stack([embed(encoder, piece, device) for piece in sample])).to(
        device
    )
    encoder.centre = vectors.mean(dim=0)
    parts = (vectors - encoder.centre).split(PARTS, dim=1)
    lengths = [part.square().sum(dim=1).mean().sqrt().clamp(min=0.1) for part in parts]
    encoder.spread = torch.cat(
        [(length / say).expand(size) for length, say, size in zip(lengths, SAY, PARTS, strict=True)]
    )


def _outcomes(grader: Grader, corpus: list[CorpusFile], takes: Takes, fold: int) -> list[Outcome]:
    outcomes = []
    for file in corpus:
        if file.fold == fold and file.primary and file.level is not None:
            vector = grader.embed(takes[file.name][0])
            outcomes.append(
                Outcome(grader.head.score(vector), vector[NOTE_COUNT_INDEX], file.level)
            )
    return outcomes
