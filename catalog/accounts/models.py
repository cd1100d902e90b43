from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """Django's own, under our name, since a site cannot change its user model later."""
