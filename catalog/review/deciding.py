"""A moderator's decisions on items of the queue, and taking the last one back."""

from dataclasses import dataclass
from enum import StrEnum

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog.accounts.models import User
from catalog.corrections.models import Correction
from catalog.corrections.proposing import decide_correction
from catalog.imports.doubts import dismiss_record, place_record, reopen_record
from catalog.pieces.changes import Changes, make_change, revert, still_fits
from catalog.pieces.models import Edit, Piece
from catalog.review.models import ReviewItem
from catalog.review.queue import waiting_items
from inference.errors import UnusableInput

Kind = ReviewItem.Kind


class Verdict(StrEnum):
    ACCEPT = "accept"  # the level, the link or the correction; for an import, a new piece
    SET_LEVEL = "level"
    SAME = "same"
    REJECT = "reject"
    SKIP = "skip"


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    level: int | None = None
    piece: Piece | None = None


@transaction.atomic
def decide(ids: list[int], decision: Decision, moderator: User) -> list[ReviewItem]:
    """Returns those that were decided: not one that another moderator has just taken."""
    now = timezone.now()
    list(ReviewItem.objects.filter(pk__in=ids).order_by("pk").select_for_update())
    items = list(waiting_items().filter(pk__in=ids))
    for item in items:
        if decision.verdict == Verdict.SKIP:
            item.skipped = now
        else:
            item.outcome, edits = _carry_out(item, decision, moderator)
            item.edits.set(edits)
        item.moderator, item.decided = moderator, now
        item.save(update_fields=["outcome", "skipped", "moderator", "decided"])
    return items


def last_decided(moderator: User) -> QuerySet[ReviewItem]:
    theirs = ReviewItem.objects.filter(moderator=moderator, decided__isnull=False)
    return theirs.filter(decided__in=theirs.order_by("-decided").values("decided")[:1])


@transaction.atomic
def undo_last(moderator: User) -> list[ReviewItem]:
    items = list(last_decided(moderator).select_for_update())
    for item in items:
        for edit in item.edits.all():  # the latest first
            if edit.is_creation or not still_fits(edit.piece, edit.changes):  # not undone already
                revert(edit, moderator, "Undoes a decision in review.")
        if item.record and item.outcome:
            reopen_record(item.record)
        if item.correction and item.outcome:
            reopened = Correction.objects.filter(pk=item.correction.pk)
            reopened.update(
                status=Correction.Status.REFERRED, edit=None, moderator=None, is_news=False
            )
        item.edits.clear()
        item.outcome, item.decided, item.skipped = "", None, None
        item.save()
    return items


def _carry_out(item: ReviewItem, decision: Decision, moderator: User) -> tuple[str, list[Edit]]:
    verdict, piece = decision.verdict, item.piece

    def change(outcome: str, changes: Changes) -> tuple[str, list[Edit]]:
        assert piece
        reason = f"In review. {item.reason}"[:1000]
        return outcome, [make_change(piece, changes, Edit.Source.MODERATOR, moderator, reason)]

    if item.correction and verdict in (Verdict.ACCEPT, Verdict.REJECT):
        closed = decide_correction(item.correction, moderator, verdict == Verdict.ACCEPT)
        return closed.get_status_display(), [closed.edit] if closed.edit else []
    if item.record and verdict == Verdict.REJECT:
        dismiss_record(item.record.pk)
        return "Left out", []
    if item.record and (verdict == Verdict.ACCEPT or decision.piece):
        edits = place_record(item.record.pk, decision.piece, moderator)
        return "Matched" if decision.piece else "Added as a new piece", edits
    if piece and item.kind == Kind.LEVEL and verdict in (Verdict.ACCEPT, Verdict.SET_LEVEL):
        level = piece.level if verdict == Verdict.ACCEPT else decision.level
        return change(f"Level {level}", {"decided_level": [None, level]})
    if item.recording and verdict == Verdict.REJECT:
        return change("Recording rejected", {"recordings": [[[str(item.recording_id)]], []]})
    if item.video and verdict == Verdict.REJECT:
        return change(
            "Video removed", {"videos": [[[item.video.video_id, str(item.video.start)]], []]}
        )
    if verdict == Verdict.ACCEPT:
        return "Left as it is", []
    raise UnusableInput(f"That cannot be done with {item.get_kind_display().lower()}: {item}.")
