"""Whose pupil it is. Anyone else's is not found."""

from django.shortcuts import get_object_or_404

from catalog.accounts.models import User
from catalog.studio.models import Pupil


def pupil_or_404(teacher: User, id: int) -> Pupil:
    return get_object_or_404(teacher.pupils.select_related("student", "account", "book"), pk=id)
