"""Whose something is. A visitor without an account is known by a random id."""

from typing import Any
from uuid import UUID

from django.db import models

from catalog.accounts.models import User

Owner = User | UUID


def owned_by(owner: Owner) -> dict[str, Any]:
    return {"visitor" if isinstance(owner, UUID) else "user": owner}


HAS_ONE_OWNER = models.Q(user__isnull=True) ^ models.Q(visitor__isnull=True)
