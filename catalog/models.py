"""Where Django looks for models. Each lives with its area."""

from catalog.accounts.models import User
from catalog.analyses.models import Analysis
from catalog.pieces.models import Composer, Edit, FormerSlug, Listing, Piece
from catalog.recordings.models import Recording
from catalog.starter.models import LoadedEdition

__all__ = [
    "Analysis",
    "Composer",
    "Edit",
    "FormerSlug",
    "Listing",
    "LoadedEdition",
    "Piece",
    "Recording",
    "User",
]
