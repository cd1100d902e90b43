"""Who a piece is for. Most music is for anyone, and has no audience."""

import re
from collections.abc import Sequence

from django.db import models

from catalog.naming.identity import words
from catalog.naming.styles import Style


class Audience(models.TextChoices):
    CHILD = "child", "A child"
    ADULT = "adult", "A teenager or an adult"


HIGHEST_CHILDISH_LEVEL = 3
# These are model-labelled, and are matched against titles in lower case, without punctuation.
_ADULTS_BOOK = re.compile(r"\b(adult|older beginner|pianoworks)\b")
_CHILDRENS_BOOK = re.compile(
    r"\b(kids|childrens songs|young children|junior|pretime|easiest piano course|piano star"
    r"|piano adventures|piano safari|piano town|piano time|piano magic|piano basics|music tree"
    r"|celebrate piano|premier piano course|succeeding at the piano|student piano library"
    r"|basic piano library|encore on keys|tales of a musical journey|clever cat|giraffe piano)\b"
)
_NURSERY_SONG = re.compile(
    r"\b(baa baa|bingo|bo peep|eensy weensy|farmer in the dell|frere jacques|hickory dickory"
    r"|hokey pokey|hot cross buns|humpty|itsy bitsy|jack and jill|little lamb|london bridge"
    r"|mickey mouse|muffin man|mulberry bush|old macdonald|pop goes the weasel|row row|teddy bears?"
    r"|this old man|three blind mice|twinkle twinkle|wheels on the bus|skip to my lou"
    r"|a tisket|aunt rhody|bluey|bob the builder|c is for cookie|hush little baby|lightly row"
    r"|merrily we roll|on top of spaghetti|rubber duckie|sesame street|winnie the pooh)\b"
)
_CHILDISH_WORD = re.compile(
    r"\b(alien|ant|bear|bedtime|birdie|bug|bunny|bunnies|candy|caterpillar|chick|chicken|circus"
    r"|clown|cookie|crawly|crawlies|crocodile|daddy|dinosaur|doll|dolly|donkey|dragon|duck|duckling"
    r"|elephant|elf|elves|fairy|fairies|frog|giraffe|gnome|goblin|grumpy|hamster|hedgehog"
    r"|hide and seek|hippo|hippopotamus|hobby horse|hopscotch|ice cream|kangaroo|kid|kitten|kitty"
    r"|koala|ladybug|lollipop|mice|mommy|monkey|monster|mouse|mummy|naughty|panda|penguin|pig|piggy"
    r"|pirate|pixie|playground|playtime|pony|princess|puppet|puppy|puppies|pussycat|rabbit|robot"
    r"|scarecrow|school|see ?saw|silly|snail|snowman|spider|spook|spooky|squirrel|\w+saurus"
    r"|teapot|teddy|toy|troll|turtle|unicorn|wallabies|witch|witches|wizard|wombat|worm|zoo)s?\b"
)
_FOR_LESSONS = {Style.TEACHING, Style.JAZZ, Style.LATIN, Style.RAGTIME}


def audience_of(
    title: str, style: str, level: int | None, *, is_arrangement: bool, books: Sequence[str]
) -> str:
    """Who a piece is for, by its title and by those of the books that hold it. Empty for anyone.

    A book speaks only for what was written or arranged for it: a minuet by Bach is for anyone,
    wherever it is printed.
    """
    is_made_for_lessons = is_arrangement or style in _FOR_LESSONS
    readers = {_readers_of(book) for book in books}
    if Audience.ADULT in readers:
        return Audience.ADULT if is_made_for_lessons and len(readers) == 1 else ""
    if is_made_for_lessons and readers == {Audience.CHILD}:
        return Audience.CHILD
    if level is None or level > HIGHEST_CHILDISH_LEVEL:
        return ""
    spelt = " ".join(words(title))
    is_childish = style in _FOR_LESSONS and not is_arrangement and _CHILDISH_WORD.search(spelt)
    return Audience.CHILD if is_childish or _NURSERY_SONG.search(spelt) else ""


def _readers_of(book: str) -> str:
    spelt = " ".join(words(book))
    if _ADULTS_BOOK.search(spelt):
        return Audience.ADULT
    return Audience.CHILD if _CHILDRENS_BOOK.search(spelt) else ""
