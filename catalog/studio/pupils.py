"""Adding a pupil, and changing what is known of them."""

from django.db import transaction

from catalog.accounts.models import User
from catalog.students.models import Student
from catalog.studio.models import Pupil


@transaction.atomic
def add_pupil(teacher: User, name: str) -> Pupil:
    pupil = Pupil.objects.create(teacher=teacher, name=name)
    Student.objects.create(pupil=pupil)
    return pupil
