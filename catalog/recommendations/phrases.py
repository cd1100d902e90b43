"""The true things that can be said of a piece beside one that is known, the most telling first."""

import re
from collections.abc import Iterator

from catalog.analyses.techniques import Degree
from catalog.naming.audiences import Audience
from catalog.naming.musical_forms import form_of
from catalog.naming.spelling import stems
from catalog.naming.styles import Style
from catalog.naming.techniques import in_a_sentence, in_hand, ratio_in_words
from catalog.pieces.models import Composer, Piece
from catalog.recommendations.likeness import COMMONPLACE, shared_techniques
from catalog.recommendations.traits import Traits
from catalog.recommendations.worlds import BY_PERIOD, STYLE_OF_GENRE, mood_nearness
from inference.eras import Era
from inference.techniques.findings import Technique

CONTEMPORARY = 20  # years between two births
OCTAVE, WIDER = 12, 2  # semitones
LONGER, LONGER_BY = 1.7, 45  # times, and seconds
_STYLES: dict[str, str] = {
    Style.STUDY: "study",
    Style.TEACHING: "teaching piece",
    Style.MINIMALIST: "minimalist piece",
    Style.JAZZ: "jazz piece",
    Style.RAGTIME: "ragtime piece",
    Style.LATIN: "Latin piece",
    Style.POP: "pop song",
    Style.FILM: "film or TV theme",
    Style.MUSICALS: "song from a musical",
    Style.GAMES: "piece from a game",
    Style.FOLK: "folk tune",
    Style.HYMN: "hymn or spiritual",
    Style.CHRISTMAS: "Christmas piece",
}
_FROM_A_SHOW: dict[str, str] = {
    Style.FILM: "film and TV music",
    Style.GAMES: "game music",
    Style.MUSICALS: "theatre music",
}
_POPULAR_FORMS = {each.lower() for each in STYLE_OF_GENRE}
_ERAS: dict[str, str] = {Era.TWENTIETH_CENTURY: "20th-century", Era.MODERN: "modern"}
_FORMS = {"Variations": "set of variations", "Blues or boogie": "", "Suite": "", "Air": ""}
_IN_MOVEMENTS = ("Sonata", "Sonatina", "Concerto")
_TECHNIQUES: dict[str, str] = {
    Technique.CHORDS: "chord playing",
    Technique.OCTAVES: "octave playing",
    Technique.SCALES: "scale runs",
    Technique.THIRDS: "double thirds",
    Technique.STRETCHES: "wide stretches",
    Technique.VOICING: "voicing of a tune above its accompaniment",
    Technique.POLYRHYTHM: "cross-rhythms",
    Technique.COUNTERPOINT: "independent voices",
}
_OF_NO_HAND = {
    Technique.POLYRHYTHM,
    Technique.COUNTERPOINT,
    Technique.HAND_CROSSING,
    Technique.VOICING,
}


def kind_of(piece: Traits, *, with_mood: bool = False) -> str:
    """What it is, such as "a lively Baroque gavotte" or "music from Undertale"."""
    form, mood = _form_of(piece), piece.mood * with_mood
    if piece.style in _FROM_A_SHOW and _names_its_show(piece):
        return f"{mood} music from {piece.collection}".strip()
    if piece.style in BY_PERIOD:
        era = _ERAS.get(piece.era, piece.era) * (form != "romance")
        words = [era, form or _STYLES.get(piece.style, "piece")]
    elif form and piece.style == Style.TEACHING:
        words = [form, "written for teaching"]
    else:
        words = [form if form in _POPULAR_FORMS else _STYLES[piece.style]]
    kind = _with_article(" ".join(filter(None, [mood, *words])))
    return (
        f"an arrangement of {kind}" if piece.is_arrangement and piece.style in BY_PERIOD else kind
    )


def kinships(known: Traits, piece: Traits, theirs: Composer, its: Piece) -> Iterator[str]:
    """What it is to the known piece, such as "another nocturne by Chopin"."""
    if piece.pk == known.tune_id:
        yield "the original of that arrangement"
    is_own = piece.has_composer and known.composer_id == piece.composer_id
    form, name = _form_of(piece), its.composer.surname
    if piece.collection_slug and piece.collection_slug == known.collection_slug:
        if piece.style == known.style and piece.style in _FROM_A_SHOW:
            yield f"also from {piece.collection}"
        elif is_own and stems(piece.collection) != stems(form):  # "Waltzes" says nothing more
            yield f"from the same set ({piece.collection})"
    is_of_its_form = bool(form) and form == _form_of(known)
    if is_own and is_of_its_form:
        yield f"another {form} by {name}"
    elif is_own:
        yield f"{_with_article(form)}, also by {name}" if form else f"more {name}"
    elif is_of_its_form:
        yield _another(form, known, piece)
    elif known.form == piece.form == "Dance" and piece.named.genre and _form_of(known):
        yield f"another dance, this time {_with_article(form)}"
    for subject in sorted(known.named.subjects & piece.named.subjects)[:1]:
        yield f"another piece about {subject}"
    if not is_own:
        what = f"another {form}" if is_of_its_form else _with_article(form or "piece")
        yield from _of_its_world(known, piece, theirs, its, what)
    if piece.arranger and piece.arranger == known.arranger:
        yield f"another arrangement by {piece.arranger}"


def _another(form: str, known: Traits, piece: Traits) -> str:
    if not (piece.style in BY_PERIOD and piece.era and known.era) or form == "romance":
        return f"another {form}"
    era = _ERAS.get(piece.era, piece.era)
    return f"another {era} {form}" if piece.era == known.era else f"another {form}, {era} this time"


def _of_its_world(
    known: Traits, piece: Traits, theirs: Composer, its: Piece, what: str
) -> Iterator[str]:
    is_dated, is_of_its_style = piece.style in BY_PERIOD, piece.style == known.style
    if not is_dated and is_of_its_style:
        if piece.style in _FROM_A_SHOW:
            show = f", from {piece.collection}" * _names_its_show(piece)
            yield f"more {_FROM_A_SHOW[piece.style]}{show}"
            return
        if known.audience == piece.audience == Audience.CHILD:
            yield "another piece for children"
        if _form_of(piece) in _POPULAR_FORMS or (piece.style == Style.TEACHING and _form_of(piece)):
            yield what
        else:
            what = f"another {_STYLES[piece.style]}"
    if (is_dated or is_of_its_style) and _are_contemporaries(theirs, its.composer):
        if theirs.country and theirs.country == its.composer.country:
            yield f"{what} from {theirs.surname}’s time and country"
        if is_dated:
            yield f"{what} by a contemporary of {theirs.surname}"
        else:
            yield f"{what} of {theirs.surname}’s generation"
    if not is_dated and is_of_its_style:
        yield f"another {_STYLES[piece.style]}"
    if is_dated and piece.era and piece.era == known.era:
        era = _ERAS.get(piece.era, piece.era)
        yield f"{what} of the same era" if _form_of(piece) else f"more {era} music"


def likenesses(known: Traits, piece: Traits) -> Iterator[str]:
    """What it has as well, such as "with the same Alberti bass in the left hand"."""
    for name, hand, _ in shared_techniques(known, piece):
        ratio = piece.technique_marks[name]["ratio"]
        is_same_ratio = ratio and ratio == known.technique_marks[name]["ratio"]
        yield f"with the same {ratio_in_words(ratio) if is_same_ratio else _technique(name, hand)}"
    if piece.mood and piece.mood == known.mood:
        yield f"in the same {piece.mood} mood"
    if piece.named.pace and piece.named.pace == known.named.pace:
        yield f"at a {piece.named.pace} tempo too"
    if piece.mode and piece.tonality == known.tonality:
        yield f"again in {piece.tonality}"
    elif piece.mode == known.mode == "minor":
        yield "again in a minor key"
    if known.span and piece.span and max(known.span, piece.span) < OCTAVE:
        yield "again with no stretch as wide as an octave"


def near_moods(known: Traits, piece: Traits) -> Iterator[str]:
    if piece.mood and not known.mood:
        yield f"in a {piece.mood} mood"
    elif 0 < mood_nearness(known.mood, piece.mood) < 1:
        yield f"{piece.mood} rather than {known.mood}"


def differences(known: Traits, piece: Traits) -> Iterator[str]:
    """What is new in it, as a sentence. A technique is new only beside notes that lack it."""
    for name in piece.techniques:
        mark = piece.technique_marks[name]
        if mark["degree"] > Degree.SLIGHT and name not in known.technique_marks:
            # Most pieces have some chords or octaves, even where they are not marked.
            new = "It leans more on" if name in COMMONPLACE else "It adds"
            verb = new if known.has_notes else "Good for"
            yield f"{verb} {_technique(name, mark['hand'])}."
    if known.span and piece.span and piece.span >= max(known.span + WIDER, OCTAVE):
        yield "Its stretches are wider."
    seconds, before = piece.seconds or 0, known.seconds
    if before and seconds > max(LONGER * before, before + LONGER_BY):
        yield "It is a good deal longer."
    if mood_nearness(known.mood, piece.mood) < 0:
        yield f"Its mood is {piece.mood}, not {known.mood}."


def _technique(name: str, hand: str) -> str:
    return _TECHNIQUES.get(name, in_a_sentence(name)) + in_hand(hand * (name not in _OF_NO_HAND))


def _form_of(piece: Traits) -> str:
    """The form that its own title names. A collection's name does not hold for all its pieces."""
    form = form_of(piece.title, "")
    if form and re.search(f"(?i){form}e?s", piece.title):
        return ""  # a set of them, or a piece from one
    if form == "Fugue" and "prelude" in stems(piece.title)[:1]:
        return "prelude and fugue"
    if form == "March" and "season" in stems(piece.collection):
        return ""  # the month
    if form in _IN_MOVEMENTS:
        return form.lower() + " movement" * (": " in piece.title)
    if piece.style == Style.STUDY and form in ("", "Étude"):
        return piece.named.genre or ("étude" if "tude" in piece.title else "study")
    return piece.named.genre or _FORMS.get(form, form.lower())


def _names_its_show(piece: Traits) -> bool:
    return piece.collection not in ("", piece.title)


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeioué' else 'a'} {noun}"


def _are_contemporaries(one: Composer, other: Composer) -> bool:
    return bool(one.born and other.born and abs(one.born - other.born) <= CONTEMPORARY)
