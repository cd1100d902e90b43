"""Who besides its owner may read a curriculum."""

import secrets

from django.db.models import Q, QuerySet

from catalog.accounts.models import User
from catalog.curricula.models import Curriculum
from catalog.hiding import when_shown


def readable_by(user: User | None) -> QuerySet[Curriculum]:
    published = Q(is_published=True) & when_shown("curriculum")
    if not user:
        return Curriculum.objects.filter(published)
    assigned = Curriculum.objects.filter(assignments__pupil__account=user)
    return Curriculum.objects.filter(published | Q(owner=user) | Q(pk__in=assigned))


def is_own_or_assigned(curriculum: Curriculum, user: User | None) -> bool:
    if not user:
        return False
    return (
        curriculum.owner_id == user.pk
        or curriculum.assignments.filter(pupil__account=user).exists()
    )


def share_by_link(curriculum: Curriculum) -> None:
    Curriculum.objects.filter(pk=curriculum.pk, share_token=None).update(
        share_token=secrets.token_urlsafe(18)
    )


def revoke_link(curriculum: Curriculum) -> None:
    Curriculum.objects.filter(pk=curriculum.pk).update(share_token=None)


def set_published(curriculum: Curriculum, is_published: bool) -> None:
    Curriculum.objects.filter(pk=curriculum.pk).update(is_published=is_published)
