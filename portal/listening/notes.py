"""Notes, as the player takes them. The caller has decided that the asker may hear them."""

from django.http import Http404, JsonResponse

from catalog.pieces.models import Piece
from catalog.renditions.incipits import notes_in_text
from catalog.renditions.models import Rendition
from inference.eras import Era
from inference.notes import Notes

BARE = ("onset", "offset", "pitch")
WITHOUT_PEDAL = (Era.BAROQUE, Era.CLASSICAL, "")


def notes_response(rendition: Rendition | None) -> JsonResponse:
    if rendition is None or rendition.notes is None:
        raise Http404
    return whole_response(rendition.read_notes(), rendition.piece)


def whole_response(notes: Notes, piece: Piece | None = None) -> JsonResponse:
    return _response(notes, (*BARE, "velocity", "staff"), piece)


def passage_response(text: str, piece: Piece) -> JsonResponse:
    """Sends one passage of an incipit."""
    if not text:
        raise Http404
    return _response(notes_in_text(text), BARE, piece)


def _response(notes: Notes, names: tuple[str, ...], piece: Piece | None) -> JsonResponse:
    """`pedal` lets the player sustain notes that are no performance."""
    columns = {name: getattr(notes, name) for name in names}
    played = {name: each.round(3).tolist() for name, each in columns.items() if each is not None}
    style = {"pedal": True} if piece and piece.era not in WITHOUT_PEDAL else {}
    return JsonResponse(played | style, json_dumps_params={"separators": (",", ":")})
