from typing import Any

from ninja import Field, Router, Schema

from catalog.paths.changing import MOST_STEPS, save_path
from catalog.paths.finding import find_path
from catalog.paths.models import SavedPath
from catalog.paths.outline import Explained, Outline
from catalog.paths.readiness import Readiness, readiness
from catalog.students.repertoire import student_for
from catalog.students.standing import Standing
from inference.errors import UnusableInput
from portal.accounts.ownership import student_of
from portal.api.access import MembersRequest
from portal.api.schemas import Hand, Id, PassageOut, PieceOut, described, piece_with_id

router = Router()


class PreparesOut(Schema):
    name: str = Field(description="A technique, or the cause of a hard passage, such as `speed`.")
    piece_id: int = Field(description="The goal, or its movement.")
    place: PassageOut | None


class ChoiceOut(PieceOut):
    reason: str
    prepares: list[PreparesOut]


class StepOut(ChoiceOut):
    is_learned: bool
    replaces: int | None = Field(description="The id of a step that was too hard, or refused.")


class DemandOut(Schema):
    name: str
    hand: Hand = Field(description="Empty unless it matters which.")
    piece_id: int = Field(description="The goal, or its movement.")
    places: list[PassageOut]
    learned_in: int | None = Field(description="The id of a piece of mine that has it.")
    step: int | None = Field(description="The id of the first step that has it.")


class PathOut(Schema):
    goal: PieceOut
    verdict: str
    is_ready: bool
    rise: int = Field(description="In levels.")
    years: int = Field(description="A rough guide to the time that it will take.")
    techniques: list[DemandOut]
    is_saved: bool
    steps: list[StepOut]
    next_step: int | None
    others: list[ChoiceOut] = Field(description="More choices at the levels of the steps.")


class Goals(Schema):
    items: list[PieceOut]


class Steps(Schema):
    steps: list[Id] | None = Field(
        None, min_length=1, max_length=MOST_STEPS, description="Without it, a path is chosen."
    )


@router.get("", response=Goals, summary="The goals of my saved paths")
def goals(request: MembersRequest) -> dict[str, Any]:
    paths = SavedPath.objects.filter(student__user=request.user, goal__merged_into=None)
    paths = paths.select_related("goal__composer").order_by("pk")
    return {"items": [described(each.goal) for each in paths]}


@router.get("/{piece_id}", response=PathOut, summary="Am I ready, and my path or a suggested one")
def path(request: MembersRequest, piece_id: int) -> dict[str, Any]:
    outline = Outline.of(_readiness(request, piece_id))
    return {
        "goal": described(outline.ready.goal),
        "verdict": outline.ready.verdict,
        "is_ready": outline.ready.is_ready,
        "rise": outline.ready.rise,
        "years": max(outline.ready.years, 0),
        "techniques": [
            vars(each.demand)
            | {
                "piece_id": each.demand.piece.pk,
                "learned_in": each.learned_in and each.learned_in.pk,
                "step": each.step and each.step.pk,
            }
            for each in outline.coverage
        ],
        "is_saved": outline.is_saved,
        "steps": [_step(each) for each in outline.explained],
        "next_step": outline.next and outline.next.step.piece.pk,
        "others": [_step(each) for stage in outline.stages for each in stage.others],
    }


@router.put("/{piece_id}", response=PathOut, summary="Save a path, in place of any that I had")
def save(request: MembersRequest, piece_id: int, given: Steps) -> dict[str, Any]:
    ready = _readiness(request, piece_id)
    steps = [piece_with_id(each) for each in given.steps] if given.steps else find_path(ready)
    if not (steps := [step for step in dict.fromkeys(steps) if step != ready.goal]):
        raise UnusableInput("Nothing was saved, since the path has no steps.")
    save_path(student_for(request.user), ready.goal, steps)
    return path(request, piece_id)


@router.delete("/{piece_id}", response={204: None}, summary="Forget a path")
def forget(request: MembersRequest, piece_id: int) -> None:
    SavedPath.objects.filter(student__user=request.user, goal=piece_with_id(piece_id)).delete()


def _readiness(request: MembersRequest, piece_id: int) -> Readiness:
    goal, standing = piece_with_id(piece_id), Standing.of(student_of(request))
    if standing.level is None:
        raise UnusableInput("Mark a piece as learned, or state a level.")
    if not (ready := readiness(standing, goal)):
        raise UnusableInput("This piece has no level. If it is a tune, ask for an arrangement.")
    return ready


def _step(explained: Explained) -> dict[str, Any]:
    step = explained.step
    return described(step.piece) | {
        "reason": explained.reason,
        "prepares": [
            {"name": each.demand.name, "piece_id": each.demand.piece.pk, "place": each.place}
            for each in explained.prepares
        ],
        "is_learned": step.is_learned,
        "replaces": step.replaces and step.replaces.piece.pk,
    }
