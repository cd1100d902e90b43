from importlib import import_module

import pytest
from django.apps import apps

from catalog.imports.notes import waiting
from catalog.models import Rendition
from tests.takes import piece_with_edition


@pytest.mark.django_db
def test_only_an_edition_that_lacks_its_tempos_is_read_again():
    old, _ = (piece_with_edition(title) for title in ("Old", "New"))
    edition = Rendition.objects.get(piece=old)
    del edition.bars["tempos"]
    edition.save()
    import_module("catalog.migrations.0041_tempos_of_editions").queue_editions(apps, None)
    assert list(waiting()) == [edition]
