from dataclasses import dataclass
from datetime import date

import pytest
from django.test import Client

from catalog.lessons.home_links import secret_of
from catalog.lessons.writing import Line, WriteUp, save_lesson
from catalog.models import Pupil, Take
from tests.factories import make_pupil
from tests.takes import midi, piece_with_edition, work


@dataclass
class Week:
    """Mia has the étude at 100, and a tune in the teacher's words. `client` is her teacher's."""

    pupil: Pupil
    url: str
    home: Client

    def work(self, title):
        return self.pupil.works.get(title__contains=title)

    def post(self, title, file, **headers):
        return self.home.post(f"{self.url}works/{self.work(title).pk}/takes/", file, **headers)

    def send(self, notes=None, title="Study", file=None):
        assert self.post(title, {"file": file or midi(notes)}).status_code == 302
        work()
        return Take.objects.latest("created")

    def page(self, take):
        return self.home.get(f"{self.url}takes/{take.pk}/")


@pytest.fixture
def week(member):
    pupil = make_pupil("Mia", member)
    lines = [Line(piece_with_edition(), tempo=100), Line(title="Our tune")]
    save_lesson(pupil, WriteUp(date(2026, 3, 2), lines))
    return Week(pupil, f"/week/{secret_of(pupil)}/", Client())
