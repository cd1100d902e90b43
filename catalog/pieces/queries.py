"""Reading the catalogue."""

from django.db.models import Count, F, Q, QuerySet, TextChoices

from catalog.pieces.models import Composer, Piece
from catalog.pieces.search import matching


class Order(TextChoices):
    BEST = "best", "Best match, best known"
    EASIEST = "easiest", "Easiest first"
    HARDEST = "hardest", "Hardest first"
    COMPOSER = "composer", "Composer and number"
    SHORTEST = "shortest", "Shortest first"


_ORDERING = {
    Order.BEST: ("-renown",),
    Order.EASIEST: ("level", "analysis__level"),
    Order.HARDEST: ("-level", F("analysis__level").desc(nulls_last=True)),
    Order.COMPOSER: (),
    Order.SHORTEST: ("analysis__seconds",),
}


def listed_pieces() -> QuerySet[Piece]:
    """With all that a row of a list shows."""
    return Piece.objects.select_related("composer", "analysis").defer(
        "analysis__vector", "analysis__notes", "analysis__explanation"
    )


def find_pieces(
    query: str = "",
    *,
    level_min: float | None = None,
    level_max: float | None = None,
    era: str = "",
    composer: Composer | None = None,
    order: Order = Order.BEST,
) -> QuerySet[Piece]:
    """A work with no level of its own is reached through its movements, and is not listed."""
    if level_min is not None and level_max is not None:
        level_min, level_max = sorted((level_min, level_max))  # from 6 to 3 means from 3 to 6
    filters = {
        "level__gte": level_min,
        "level__lte": level_max,
        "era": era or None,
        "composer": composer,
    }
    pieces = listed_pieces().filter(
        level__isnull=False, **{name: value for name, value in filters.items() if value is not None}
    )
    ordering = [*_ORDERING[order], "shelf_mark", "pk"]
    if query.strip():
        pieces = matching(pieces, query)
        if order == Order.BEST:
            ordering.insert(0, "-relevance")
    return pieces.order_by(*ordering)


def piece_at(slug: str) -> Piece | None:
    """The piece that has this address, or once had it."""
    return listed_pieces().filter(Q(slug=slug) | Q(former_slugs=slug)).first()


def parts_of(piece: Piece) -> QuerySet[Piece]:
    return listed_pieces().filter(parent=piece).order_by("position", "shelf_mark")


def family_of(piece: Piece) -> set[int]:
    """The ids of the whole work that a piece belongs to, and of all its parts."""
    family = generation = {[piece, *piece.ancestors()][-1].pk}
    while (
        generation := set(Piece.objects.filter(parent__in=generation).values_list("pk", flat=True))
        - family
    ):
        family = family | generation
    return family


def landmarks() -> list[tuple[Piece, int]]:
    """For each level, its best-known piece and how many pieces it has."""
    pieces = listed_pieces().filter(level__isnull=False)
    sizes = dict(pieces.values_list("level").annotate(Count("pk")))
    best_known = pieces.order_by(
        "level", F("published_level").asc(nulls_last=True), "-renown", "shelf_mark"
    )
    return [(piece, sizes[piece.level]) for piece in best_known.distinct("level")]
