"""A site has no default password. Whoever started it gets a link that creates the admin, once."""

from datetime import timedelta

from django.core import signing
from django.db import connection, transaction

from catalog.accounts.models import User

VALID_FOR = timedelta(days=1)
_PURPOSE = "first-admin"


def needs_admin() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def invitation() -> str:
    return signing.TimestampSigner(salt=_PURPOSE, sep=".").sign("admin")


def invitation_holds(token: str) -> bool:
    try:
        signing.TimestampSigner(salt=_PURPOSE, sep=".").unsign(token, max_age=VALID_FOR)
    except signing.BadSignature:
        return False
    return needs_admin()


@transaction.atomic
def create_first_admin(user: User) -> bool:
    """False if someone else used the link first."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [_PURPOSE])
    if not needs_admin():
        return False
    user.is_staff = user.is_superuser = True
    user.save()
    return True
