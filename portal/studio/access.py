"""Whose pupil it is. Anyone else's is not found."""

from django.shortcuts import get_object_or_404

from catalog.accounts.models import User
from catalog.curricula.models import Item
from catalog.studio.models import Pupil


def pupil_or_404(teacher: User, id: int) -> Pupil:
    return get_object_or_404(teacher.pupils.select_related("student", "account", "book"), pk=id)


def joined_or_404(account: User, id: int) -> Pupil:
    """A record that the account has joined."""
    return get_object_or_404(account.teachers.select_related("student", "teacher"), pk=id)


def assigned_item_or_404(pupil: Pupil, id: int) -> Item:
    return get_object_or_404(Item, pk=id, unit__curriculum__assignments__pupil=pupil)
