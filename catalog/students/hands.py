"""Which pieces fit a hand. Most spans were never measured, so those are judged by like pieces."""

from django.db.models import Count, Q

from catalog.naming.styles import Style
from catalog.pieces.models import LISTED, Piece
from catalog.plumbing.remembering import lately

OCTAVE = 12
# For a hand that spans a fifth, a sixth, a seventh, an octave and a ninth: the highest level at
# which about half of an era's measured pieces still fit.
_SPANS = (7, 9, 11, OCTAVE, 14)
_BY_ERA = {
    "Baroque": (3, 5, 5, 10, 10),
    "Classical": (2, 3, 3, 10, 10),
    "Romantic": (2, 3, 3, 9, 10),
}
_LATER = (3, 4, 5, 8, 10)
_TEACHING = (3, 5, 7, 10, 10)  # few are measured, but they are written for growing hands
ENOUGH_MEASURED = 4  # of a composer's pieces, to say how they write
MOSTLY = 0.7
WORTH_REMEMBERING = 50  # composers with measured pieces


def within_span(span: int | None) -> Q:
    """The condition that a piece fits a span in semitones, or plausibly does if it is unmeasured.

    Level and era decide that, unless the composer's measured pieces mostly say otherwise.
    """
    if not span:
        return Q()
    usual = _usually_fitting(span)
    wide, narrow = _unusual_composers(span, usual)
    plausible = (usual & ~Q(composer__in=wide)) | Q(composer__in=narrow)
    if span < OCTAVE:
        plausible &= ~Q(title__icontains="octave") & ~Q(style=Style.RAGTIME, level__gt=4)
    return Q(span__lte=span) | (Q(span=None) & plausible)


def _usually_fitting(span: int) -> Q:
    column = max(sum(each <= span for each in _SPANS) - 1, 0)
    return Q(
        *(Q(era=era, level__lte=levels[column]) for era, levels in _BY_ERA.items()),
        ~Q(era__in=_BY_ERA) & Q(level__lte=_LATER[column]),
        Q(style=Style.TEACHING, level__lte=_TEACHING[column]),
        _connector=Q.OR,
    )


def _unusual_composers(span: int, usual: Q) -> tuple[list[int], list[int]]:
    """Those who write too wide where others fit, and those who fit where others do not."""
    counts = lately(f"hands-{span}", lambda: _count_fitting(span, usual), WORTH_REMEMBERING)
    wide, narrow = [], []
    for composer, within, too_wide, beyond, fitting in counts:
        if within >= ENOUGH_MEASURED and too_wide >= MOSTLY * within:
            wide.append(composer)
        elif beyond >= ENOUGH_MEASURED and fitting >= MOSTLY * beyond:
            narrow.append(composer)
    return wide, narrow


def _count_fitting(span: int, usual: Q) -> list[tuple[int, int, int, int, int]]:
    fits = Q(span__lte=span)
    return list(
        Piece.objects.filter(LISTED, span__isnull=False)
        .values_list("composer")
        .annotate(
            within=Count("pk", filter=usual),
            too_wide=Count("pk", filter=usual & ~fits),
            beyond=Count("pk", filter=~usual),
            fitting=Count("pk", filter=~usual & fits),
        )
    )
