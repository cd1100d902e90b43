"""Where Django looks for models. Each lives with its area."""

from catalog.accounts.models import ApiToken, User
from catalog.analyses.models import Analysis
from catalog.analyses.site_models import SiteEncoder, SiteHead
from catalog.analyses.workers import Worker
from catalog.books.models import Book, BookEntry
from catalog.corrections.models import AbuseReport, Comment, Correction, Opinion, Vote
from catalog.curricula.models import Curriculum, Item, Unit
from catalog.curricula.replacing import Replacement
from catalog.engraving.models import Engraving
from catalog.hiding import Hiding
from catalog.imports.editions.models import EditionLoad
from catalog.imports.models import Import, SourceRecord
from catalog.lessons.models import HomeLink, Lesson, LessonEntry, Work
from catalog.library.models import LibraryOutage, OpenEdition
from catalog.lists.models import PendingList
from catalog.media.models import Video
from catalog.paths.models import SavedPath
from catalog.pieces.models import (
    Composer,
    Edit,
    FormerSlug,
    Listing,
    Merge,
    OtherKey,
    Piece,
    Screening,
    SearchWord,
)
from catalog.pieces.rulings import TechniqueRuling
from catalog.plumbing.loose_files import LooseFile
from catalog.plumbing.rate_limits import Tally
from catalog.plumbing.receipts import Receipt
from catalog.recordings.models import PendingCut, Recording
from catalog.renditions.incipits import Incipit
from catalog.renditions.models import Rendition
from catalog.retraining.models import Reanalysis
from catalog.review.models import ReviewItem
from catalog.search.recognition import Recognition
from catalog.starter.models import LoadedEdition, LoadedEntry
from catalog.students.models import RepertoireEntry, Student
from catalog.studio.models import Assignment, Pupil, Tick
from catalog.syllabuses.models import Syllabus
from catalog.takes.models import Dismissal, Study, Take, TakeComment

__all__ = [
    "AbuseReport",
    "Analysis",
    "ApiToken",
    "Assignment",
    "Book",
    "BookEntry",
    "Comment",
    "Composer",
    "Correction",
    "Curriculum",
    "Dismissal",
    "Edit",
    "EditionLoad",
    "Engraving",
    "FormerSlug",
    "Hiding",
    "HomeLink",
    "Import",
    "Incipit",
    "Item",
    "Lesson",
    "LessonEntry",
    "LibraryOutage",
    "Listing",
    "LoadedEdition",
    "LoadedEntry",
    "LooseFile",
    "Merge",
    "OpenEdition",
    "Opinion",
    "OtherKey",
    "PendingCut",
    "PendingList",
    "Piece",
    "Pupil",
    "Reanalysis",
    "Receipt",
    "Recognition",
    "Recording",
    "Rendition",
    "RepertoireEntry",
    "Replacement",
    "ReviewItem",
    "SavedPath",
    "Screening",
    "SearchWord",
    "SiteEncoder",
    "SiteHead",
    "SourceRecord",
    "Student",
    "Study",
    "Syllabus",
    "Take",
    "TakeComment",
    "Tally",
    "TechniqueRuling",
    "Tick",
    "Unit",
    "User",
    "Video",
    "Vote",
    "Work",
    "Worker",
]
