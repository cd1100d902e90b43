"""The private link for home: making it, revoking it, and whose it is."""

import secrets

from catalog.lessons.models import HomeLink
from catalog.studio.models import Pupil

SECRET_BYTES = 18


def secret_of(pupil: Pupil) -> str | None:
    return HomeLink.objects.filter(pupil=pupil).values_list("secret", flat=True).first()


def give_first_link(pupil: Pupil) -> None:
    """Makes a link, unless the pupil has one or had one that was revoked."""
    HomeLink.objects.get_or_create(pupil=pupil, defaults={"secret": _new_secret()})


def renew_link(pupil: Pupil) -> None:
    """Makes a new link. Any earlier one stops working."""
    HomeLink.objects.update_or_create(pupil=pupil, defaults={"secret": _new_secret()})


def revoke_link(pupil: Pupil) -> None:
    HomeLink.objects.update_or_create(pupil=pupil, defaults={"secret": None})


def pupil_with_link(secret: str) -> Pupil | None:
    """A link rests while its pupil is archived, or their teacher's account is closed."""
    taught = Pupil.objects.filter(is_archived=False, teacher__is_active=True)
    return taught.filter(home_link__secret=secret).select_related("teacher").first()


def _new_secret() -> str:
    return secrets.token_urlsafe(SECRET_BYTES)
