"""Where Django looks for models. Each lives with its area."""

from catalog.accounts.models import User
from catalog.analyses.models import Analysis, PendingNotes
from catalog.imports.models import Import, SourceRecord
from catalog.links.models import Video
from catalog.pieces.models import Composer, Edit, FormerSlug, Listing, Piece, SearchWord
from catalog.recordings.models import Recording
from catalog.starter.models import LoadedEdition

__all__ = [
    "Analysis",
    "Composer",
    "Edit",
    "FormerSlug",
    "Import",
    "Listing",
    "LoadedEdition",
    "PendingNotes",
    "Piece",
    "Recording",
    "SearchWord",
    "SourceRecord",
    "User",
    "Video",
]
