"""What a title tells of a piece: its genre, its subject, its pace, and whether it is sung."""

from functools import lru_cache
from typing import NamedTuple

from catalog.naming.spelling import stem, stems

CHRISTMAS = "Christmas"
# Finer than a form, which counts a gavotte and a tango alike as dances.
_GENRES = {
    "allemande": "allemande",
    "beguine": "beguine",
    "blues": "blues",
    "boogie": "boogie",
    "bossa nova": "bossa",
    "bourrée": "bourree",
    "calypso": "calypso",
    "canon": "canon",
    "courante": "courante",
    "écossaise": "ecossaise",
    "elegy": "elegy",
    "gavotte": "gavotte",
    "gigue": "gigue",
    "habanera": "habanera",
    "humoresque": "humoresque",
    "Ländler": "landler",
    "mambo": "mambo",
    "milonga": "milonga",
    "musette": "musette",
    "polka": "polka",
    "rigaudon": "rigaudon",
    "rumba": "rumba rhumba",
    "samba": "samba",
    "sarabande": "sarabande",
    "serenade": "serenade",
    "tango": "tango",
    "tarantella": "tarantella",
}
# Each is worded to follow "another piece about". Words with a common second sense are left out.
_SUBJECTS = {
    "water": "river sea ocean lake brook stream waves waterfall fountain water eau ondine boat"
    " sailing barque gondola seashore tide",
    "the night": "night moon moonlight lune nuit twilight midnight starry starlight evening soir"
    " dusk sunset moonlit",
    "the morning": "morning dawn sunrise matin daybreak",
    "dreams": "dream dreaming reverie traumerei daydream dreamer",
    "the weather": "rain raindrop rainy storm stormy thunder thunderstorm wind breeze cloud mist"
    " misty fog pluie",
    "winter": "winter snow snowflake snowy frost snowman neige icicle",
    "autumn": "autumn automne",
    "flowers": "flower blossom garden daisy daisies lily lilies jardin",
    "birds": "bird cuckoo nightingale swan owl lark sparrow eagle oiseau oiseaux hen duck penguin"
    " blackbird hummingbird",
    "animals": "cat kitten dog puppy mouse mice frog elephant bear horse pony donkey monkey lion"
    " tiger kangaroo rabbit squirrel turtle tortoise dinosaur crocodile camel hippo pig fox",
    "small creatures": "butterfly butterflies papillon bee bumblebee spider grasshopper dragonfly"
    " firefly fireflies mosquito caterpillar",
    "ghosts and witches": "ghost haunted spooky witch witche goblin skeleton halloween monster"
    " zombie",
    "fairy tales": "fairy fairies elf elve elfin gnome dwarf dwarve troll dragon wizard mermaid"
    " unicorn princess enchanted",
    "toys": "doll toy puppet marionette teddy",
    "the circus": "circus clown juggler acrobat",
    "trains": "train railroad railway locomotive",
    "bells and clocks": "bell chime clock cloche carillon campanella",
    "the hunt": "hunt hunting hunter chasse",
    "outer space": "planet rocket galaxy comet alien martian astronaut",
    "Spain": "spain spanish espana espanola espagnole andaluza malaguena granada sevilla",
    CHRISTMAS: "christmas xmas santa noel sleigh reindeer weihnacht weihnachtsbaum",
}
_PACES = {
    "slow": "adagio largo lento larghetto grave andante sarabande",
    "quick": "allegro presto prestissimo vivace vivo gigue tarantella toccata toccatina galop",
}
_THEMES = frozenset(stems("theme march title overture prologue suite fanfare credits"))


def _by_stem(names: dict[str, str]) -> dict[str, str]:
    return {stem(word): name for name, words in names.items() for word in words.split()}


_GENRE_OF, _SUBJECT_OF, _PACE_OF = map(_by_stem, (_GENRES, _SUBJECTS, _PACES))


class Title(NamedTuple):
    genre: str
    subjects: frozenset[str]
    pace: str
    is_a_theme: bool  # of a film or a game, as against one of its songs

    @property
    def terms(self) -> set[str]:
        """The search terms that find other titles of its genre or on its subjects."""
        own = {self.genre, *self.subjects}
        return {term for each in (_GENRE_OF, _SUBJECT_OF) for term in each if each[term] in own}


@lru_cache(maxsize=50_000)
def read_title(title: str) -> Title:
    words = stems(title)
    # Blue and blues have one stem.
    words = words if "blues" in title.lower() else [word for word in words if word != "blue"]
    paces = {_PACE_OF[word] for word in words if word in _PACE_OF}
    return Title(
        next((_GENRE_OF[word] for word in words if word in _GENRE_OF), ""),
        frozenset(_SUBJECT_OF[word] for word in words if word in _SUBJECT_OF),
        paces.pop() if len(paces) == 1 else "",
        not _THEMES.isdisjoint(words),
    )
