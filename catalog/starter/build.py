"""Building the starter catalogue from a corpus and the shipped models."""

import re
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from catalog.pieces.identity import Identity, slug
from catalog.starter.entries import Entry, Starter
from catalog.starter.naming import Name
from catalog.starter.references import composer_tag, composer_years, known_works
from catalog.starter.titles import WorkTitle, work_title
from catalog.starter.works import Draft, gather, parent_of
from inference.corpus import read_corpus
from inference.doubts import Doubt
from inference.evaluation.out_of_fold import Prediction, predict_out_of_fold
from inference.explanation.explain import explain
from inference.grading.grader import Grader


def build_starter(data: Path, weights: Path, device: torch.device) -> Starter:
    """Vectors are the shipped encoder's. Estimates come from the model that never saw the piece."""
    drafts = gather(read_corpus(data / "corpus"))
    titles = _work_titles(drafts, data / "composers")
    files = [draft.best_file for draft in drafts.values() if draft.files]
    predictions = {each.file: each for each in predict_out_of_fold(files, weights, device)}
    grader = Grader.load(weights, device)

    entries, vectors = [], {}
    for identity, draft in drafts.items():
        prediction = predictions[draft.best_file] if draft.files else None
        parent = parent_of(identity, drafts)
        entries.append(
            Entry(
                key=identity.key,
                composer=identity.composer,
                parent=parent.key if parent else None,
                details=_details(draft, titles[identity.whole], _era(identity, drafts)),
                listings={board: sorted(grades) for board, grades in draft.listings.items()},
                analysis=_analysis(prediction, grader) if prediction else None,
            )
        )
        if prediction:
            vectors[identity.key] = grader.embed(prediction.features)
    return Starter(_composers(drafts, data / "composers"), entries, vectors)


def _work_titles(drafts: dict[Identity, Draft], references: Path) -> dict[Identity, WorkTitle]:
    names: dict[Identity, list[Name]] = defaultdict(list)
    for identity, draft in drafts.items():
        names[identity.whole] += draft.names
    known = known_works(references)
    return {
        work: work_title(each, known.get((composer_tag(each[0].composer), work.work)))
        for work, each in names.items()
    }


def _era(identity: Identity, drafts: dict[Identity, Draft]) -> str:
    files = drafts[identity].files or next(
        draft.files for other, draft in drafts.items() if other.whole == identity and draft.files
    )
    return files[0].era


def _details(draft: Draft, work: WorkTitle, era: str) -> dict[str, Any]:
    name = draft.names[0]
    number = re.search(r"No\. (\d+)$", name.catalogue)
    return {
        "title": work.of_part(draft.names),
        "catalogue": name.catalogue,
        "era": era,
        # A sonata's slow movement is seldom in the sonata's key.
        "tonality": "" if name.movement and name.movement > 1 else work.key,
        "nicknames": work.nicknames,
        "collection": work.collection,
        "position": name.movement or (int(number[1]) if number and not name.part else None),
        "published_level": draft.best_file.level if draft.files else None,
        "renown": len(draft.files)
        + len(draft.listings)
        + any(file.psyllabus_key for file in draft.files),
    }


def _analysis(prediction: Prediction, grader: Grader) -> dict[str, Any]:
    estimate = prediction.estimate
    why = explain(
        prediction.performance,
        prediction.reading,
        prediction.features,
        prediction.vector,
        prediction.grader,
    )
    return asdict(estimate) | {
        "level": round(estimate.level, 2),
        "chances": [round(chance, 3) for chance in estimate.chances],
        "seconds": round(prediction.file.seconds),
        "encoder": grader.encoder_version,
        "head": grader.head.version,
        "doubts": [Doubt.UNCERTAIN] if prediction.is_doubted else [],
        "explanation": asdict(why),
        "trained_on": True,
    }


def _composers(drafts: dict[Identity, Draft], references: Path) -> list[dict[str, Any]]:
    years = composer_years(references)
    return [
        {"key": slug(name), "name": name, "sort_name": _surname_first(name)}
        | dict(zip(("born", "died"), years.get(name, ()), strict=False))
        for name in sorted({draft.names[0].composer for draft in drafts.values()})
    ]


def _surname_first(name: str) -> str:
    given, _, surname = name.rpartition(" ")
    return f"{surname}, {given}" if given else surname
