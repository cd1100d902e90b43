"""The true things that can be said of a piece beside one that is known, the most telling first."""

from collections.abc import Iterator

from catalog.analyses.techniques import Degree
from catalog.naming.musical_forms import form_of
from catalog.naming.styles import Style
from catalog.naming.techniques import in_a_sentence, in_hand, ratio_in_words
from catalog.pieces.models import Composer, Piece
from catalog.recommendations.likeness import shared_techniques
from catalog.recommendations.traits import Traits
from catalog.recommendations.worlds import BY_PERIOD, mood_nearness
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
    Style.FILM: "piece from film or television",
    Style.MUSICALS: "song from a musical",
    Style.GAMES: "piece from a game",
    Style.FOLK: "traditional tune",
    Style.HYMN: "hymn or spiritual",
    Style.CHRISTMAS: "Christmas piece",
}
_FROM_A_SHOW: dict[str, str] = {
    Style.FILM: "screen music",
    Style.GAMES: "game music",
    Style.MUSICALS: "theatre music",
}
_POPULAR_FORMS = {"blues", "boogie", "rag", "tango", "samba", "bossa nova", "habanera"}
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


def kind_of(piece: Traits, its: Piece, *, with_mood: bool = False) -> str:
    """What it is, such as "a lively Baroque gavotte" or "game music from Undertale"."""
    form, mood = _form_of(piece), piece.mood * with_mood
    if piece.style in _FROM_A_SHOW and its.collection and its.collection != piece.title:
        return f"{mood} {_FROM_A_SHOW[piece.style]} from {its.collection}".strip()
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
    is_own = piece.has_composer and known.composer_id == piece.composer_id
    is_dated, is_of_its_style = piece.style in BY_PERIOD, piece.style == known.style
    name, era, form = its.composer.surname, _ERAS.get(piece.era, piece.era), _form_of(piece)
    is_of_its_form = bool(form) and form == _form_of(known)
    what = f"another {form}" if is_of_its_form else _with_article(form or "piece")
    if piece.pk == known.tune_id:
        yield "the original of that arrangement"
    if piece.collection_slug and piece.collection_slug == known.collection_slug:
        if is_of_its_style and piece.style in _FROM_A_SHOW:
            yield f"also from {its.collection}"
        elif is_own:
            yield f"from the same set ({its.collection})"
    if is_own:
        yield (
            f"{what} by {name}"
            if is_of_its_form
            else f"{what}, also by {name}"
            if form
            else f"more {name}"
        )
    elif is_of_its_form and is_dated and era and known.era:
        yield f"another {era} {form}" if piece.era == known.era else f"{what}, {era} this time"
    elif is_of_its_form:
        yield what
    for subject in sorted(known.named.subjects & piece.named.subjects)[:1]:
        yield f"another piece about {subject}"
    if piece.arranger and piece.arranger == known.arranger:
        yield f"another arrangement by {piece.arranger}"
    if is_own:
        return
    if is_dated and _are_contemporaries(theirs, its.composer):
        if theirs.country and theirs.country == its.composer.country:
            yield f"{what} from {theirs.surname}’s time and country"
        yield f"{what} by a contemporary of {theirs.surname}"
    if is_of_its_style and piece.style in _FROM_A_SHOW and its.collection:
        yield (
            f"more {kind_of(piece, its)}"
            if its.collection != piece.title
            else f"more {_FROM_A_SHOW[piece.style]}"
        )
    elif is_of_its_style and piece.style in _STYLES and not is_of_its_form:
        yield f"another {_STYLES[piece.style]}"
    elif is_dated and era and piece.era == known.era and not is_of_its_form:
        yield f"{what} of the same era" if form else f"more {era} music"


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


def differences(known: Traits, piece: Traits) -> Iterator[str]:
    """What is new in it, as a sentence. A technique is new only beside notes that lack it."""
    for name in piece.techniques:
        mark = piece.technique_marks[name]
        if mark["degree"] > Degree.SLIGHT and name not in known.technique_marks:
            verb = "It adds" if known.has_notes else "Good for"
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
    if form in _IN_MOVEMENTS:
        return form.lower() + " movement" * (": " in piece.title)
    if piece.style == Style.STUDY and form in ("", "Étude"):
        return piece.named.genre or ("étude" if "tude" in piece.title else "study")
    return piece.named.genre or _FORMS.get(form, form.lower())


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeioué' else 'a'} {noun}"


def _are_contemporaries(one: Composer, other: Composer) -> bool:
    return bool(one.born and other.born and abs(one.born - other.born) <= CONTEMPORARY)
