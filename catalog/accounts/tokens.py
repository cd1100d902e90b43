"""What a program signs in with."""

import hashlib
import secrets

from django.utils import timezone

from catalog.accounts.models import ApiToken, User


def issue_token(user: User, name: str) -> str:
    token = f"gradus_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, digest=_digest(token))
    return token


def holder_of(token: str) -> User | None:
    matching = ApiToken.objects.filter(digest=_digest(token), user__is_active=True)
    if not (found := matching.select_related("user").first()):
        return None
    if found.last_used != timezone.localdate():
        matching.update(last_used=timezone.localdate())
    return found.user


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
