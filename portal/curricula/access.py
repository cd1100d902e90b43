"""Fetching a curriculum or a part of one for its owner. What is another's is not there."""

from uuid import UUID

from django.shortcuts import get_object_or_404

from catalog.accounts.models import User
from catalog.curricula.models import Curriculum, Item, Unit


def own_curriculum(user: User, id: UUID) -> Curriculum:
    return get_object_or_404(user.curricula, pk=id)


def own_unit(user: User, id: int) -> Unit:
    return get_object_or_404(
        Unit.objects.select_related("curriculum"), pk=id, curriculum__owner=user
    )


def own_item(user: User, id: int) -> Item:
    items = Item.objects.select_related("unit__curriculum", "piece")
    return get_object_or_404(items, pk=id, unit__curriculum__owner=user)
