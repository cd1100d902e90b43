"""Where a take stands just now, with the reference that its study has."""

from dataclasses import dataclass
from typing import Self

from catalog.plumbing.jobs import Status
from catalog.renditions.models import Rendition
from catalog.takes.jobs import compare_outdated
from catalog.takes.models import Take
from catalog.takes.references import fault_of, is_read, reference_for


@dataclass(frozen=True)
class Outlook:
    take: Take
    reference: Rendition | None

    @classmethod
    def of(cls, take: Take) -> Self:
        return cls(take, reference_for(take.study))

    @classmethod
    def brought_up_to_date(cls, take: Take) -> Self:
        """Has the take compared again if its reference has changed, as after a merge."""
        if (outlook := cls.of(take)).is_outdated:
            compare_outdated(take.study)
        return outlook

    @property
    def is_current(self) -> bool:
        """Whether it was last set against the reference as that is now."""
        return bool(self.reference and self.reference.pk == self.take.compared_with_id)

    @property
    def is_outdated(self) -> bool:
        was_heard = self.take.is_finished and self.take.seconds is not None
        return was_heard and not self.is_current and is_read(self.reference)

    @property
    def awaits_reference(self) -> bool:
        is_being_read = bool(self.reference and not self.reference.is_finished)
        return is_being_read and self.take.status == Status.DONE

    @property
    def is_waiting(self) -> bool:
        return not self.take.is_finished or self.is_outdated or self.awaits_reference

    @property
    def reference_error(self) -> str:
        return fault_of(self.reference)
