"""Where Django looks for models. Each lives with its area."""

from catalog.accounts.models import User
from catalog.analyses.models import Analysis, PendingNotes
from catalog.curricula.models import Curriculum, Item, Unit
from catalog.imports.models import Import, SourceRecord
from catalog.links.models import Video
from catalog.pieces.models import Composer, Edit, FormerSlug, Listing, Piece, SearchWord
from catalog.recordings.models import Recording
from catalog.starter.models import LoadedEdition
from catalog.students.models import RepertoireEntry, SavedPath, Student
from catalog.tuition.models import Assignment, Tuition

__all__ = [
    "Analysis",
    "Assignment",
    "Composer",
    "Curriculum",
    "Edit",
    "FormerSlug",
    "Import",
    "Item",
    "Listing",
    "LoadedEdition",
    "PendingNotes",
    "Piece",
    "Recording",
    "RepertoireEntry",
    "SavedPath",
    "SearchWord",
    "SourceRecord",
    "Student",
    "Tuition",
    "Unit",
    "User",
    "Video",
]
