from django.contrib.auth.models import AbstractUser
from django.db import models

from catalog.pieces.boards import board_choices


class User(AbstractUser):
    is_trusted = models.BooleanField(default=False, help_text="Their votes count from the start.")
    board = models.CharField(
        max_length=20, choices=board_choices, blank=True, help_text="In which levels are shown."
    )
