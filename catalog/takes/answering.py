"""What a teacher does with a take: opening it, commenting, and dismissing a spot."""

from django.utils import timezone

from catalog.takes.models import LONGEST_COMMENT, Dismissal, Take, TakeComment
from inference.comparison.result import Spot
from inference.errors import UnusableInput
from inference.excerpt import clock

MOST_COMMENTS = 100


def open_take(take: Take) -> None:
    Take.objects.filter(pk=take.pk, opened=None).update(opened=timezone.now())


def add_comment(take: Take, at: float, text: str) -> TakeComment:
    """Raises `UnusableInput` for no words or too many, and for a moment past the take's end."""
    if not (text := text.replace("\0", "").replace("\r\n", "\n").strip()):
        raise UnusableInput("Write the comment first.")
    if len(text) > LONGEST_COMMENT:
        raise UnusableInput(f"A comment has at most {LONGEST_COMMENT} characters.")
    if take.seconds is not None and at > take.seconds + 1:
        raise UnusableInput(f"The take ends at {clock(take.seconds)}. Choose a moment before that.")
    if take.comments.count() >= MOST_COMMENTS:
        raise UnusableInput(f"A take has at most {MOST_COMMENTS} comments.")
    open_take(take)
    return take.comments.create(at=at, text=text)


def spot_named(take: Take, name: str) -> Spot:
    """Raises `UnusableInput` if the take was compared again and has it no more."""
    for spot in take.comparison.spots if take.comparison else ():
        if name_of(spot) == name:
            return spot
    raise UnusableInput("The take has no such spot. It may have been compared again since.")


def name_of(spot: Spot) -> str:
    return f"{spot.kind}-{round(1000 * spot.start)}"


def dismiss_spot(take: Take, spot: Spot) -> None:
    open_take(take)
    if spot not in take.dismissed:
        take.dismissals.create(kind=spot.kind, start=spot.start, end=spot.end)


def restore_spot(take: Take, spot: Spot) -> None:
    covering = [each.pk for each in take.dismissals.all() if each.covers(spot)]
    Dismissal.objects.filter(pk__in=covering).delete()
