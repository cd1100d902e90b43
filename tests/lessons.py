"""Lessons for tests, and the page on which one is written up."""

from dataclasses import replace
from datetime import date

from lxml import html

from catalog.lessons.home_links import secret_of
from catalog.lessons.writing import Line, WriteUp, save_lesson


def march(day):
    return date(2025, 3, day)


def line_of(given, **said):
    """`given` is a piece, a title or a line."""
    if not isinstance(given, Line):
        given = Line(title=given) if isinstance(given, str) else Line(given)
    return replace(given, **said)


def learned(given):
    return line_of(given, outcome="learned")


def aside(given):
    return line_of(given, outcome="aside")


def teach(pupil, day, *lines, **notes):
    """Writes up the lesson of a day in March, in the place of any that it has."""
    had = pupil.lessons.filter(day=march(day)).first()
    written = WriteUp(march(day), list(map(line_of, lines)), **notes)
    return save_lesson(pupil, written, seen=had.version if had else "")


def link_of(pupil):
    return f"/week/{secret_of(pupil)}/"


class WritingPage:
    """The write-up, as a browser without scripts fills it in and sends it."""

    def __init__(self, client, answer):
        self.client, self.answer = client, answer
        self.form = html.fromstring(answer.text).forms[0] if answer.status_code != 302 else None

    @classmethod
    def of(cls, client, pupil, day=None):
        return cls(client, client.get(f"/pupils/{pupil.pk}/lesson/", {"day": day or ""}))

    def fill(self, **fields):
        """`set0_bars` is the bars of the first row."""
        for name, value in fields.items():
            self.form.fields[name if name in self.form.fields else name.replace("_", "-")] = value
        return self

    def send(self, **button):
        data = {}
        for name, value in self.form.form_values():
            data.setdefault(name, []).append(value)
        return type(self)(self.client, self.client.post(self.form.action, data | button))

    def save(self):
        return self.send(save="")
