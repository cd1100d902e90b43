"""Whose vote counts."""

from datetime import timedelta

from allauth.account.models import EmailAddress
from django.utils import timezone

from catalog.accounts.models import User

ESTABLISHED_AFTER = timedelta(days=14)


def is_established(user: User) -> bool:
    if user.is_staff or user.is_trusted:
        return True
    is_old = user.date_joined <= timezone.now() - ESTABLISHED_AFTER
    return is_old and EmailAddress.objects.filter(user=user, verified=True).exists()
