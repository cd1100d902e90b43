import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from catalog.models import Recording
from catalog.recordings.grading import grade_recording
from tests.factories import make_pupil, make_user


@pytest.fixture
def graded(client, db):
    """Uploads a file as `client`, and does the worker's job."""

    def upload_and_grade(content, name, **form):
        client.post("/grade/", {"file": SimpleUploadedFile(name, content)} | form)
        grade_recording((recording := Recording.objects.latest("created")).pk)
        return Recording.objects.get(pk=recording.pk)

    return upload_and_grade


@pytest.fixture
def share(member):
    """Shares a recording of `member`, and returns the browser of her teacher, Clara."""
    pupil, teacher = make_pupil("Ada", make_user("clara"), account=member), Client()
    teacher.force_login(pupil.teacher)

    def shared(recording):
        pupil.recordings.add(recording)
        return teacher

    return shared
