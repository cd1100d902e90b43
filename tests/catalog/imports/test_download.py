import hashlib

import pytest

from catalog.imports import jobs
from catalog.imports.download import RECORD, download_psyllabus
from catalog.models import Import, Piece
from inference.errors import UnusableInput
from tests.psyllabus import write_record

FILES = f"/records/{RECORD}/files/"


@pytest.fixture
def zenodo(web, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "download_folder", lambda: tmp_path / "here")
    files = {path.name: path.read_bytes() for path in write_record(tmp_path / "there").iterdir()}
    described = [
        {"key": name, "size": len(content), "checksum": f"md5:{hashlib.md5(content).hexdigest()}"}
        for name, content in files.items()
    ]
    web.pages[f"/api/records/{RECORD}"] = {"files": described}
    for name, content in files.items():
        web.pages[FILES + name] = lambda request, content=content: (
            206,
            {},
            content[int(request.headers["Range"][6:-1]) :],
        )
    return files


def test_a_broken_download_resumes_and_a_whole_one_is_not_repeated(web, zenodo, tmp_path):
    whole, content = web.pages[FILES + "mid.zip"], zenodo["mid.zip"]
    web.pages[FILES + "mid.zip"] = (206, {"Content-Length": len(content)}, content[:500])
    with pytest.raises(UnusableInput, match="broke off"):
        list(download_psyllabus(tmp_path / "here"))
    web.pages[FILES + "mid.zip"] = whole
    for _ in range(2):
        list(download_psyllabus(tmp_path / "here"))
    assert (tmp_path / "here/mid.zip").read_bytes() == content
    assert [headers["Range"] for path, headers in web.requests if "mid.zip" in path] == [
        "bytes=0-",
        "bytes=500-",
    ]
    assert not (tmp_path / "here/one.mid").exists()


def test_a_wrong_checksum_leaves_no_file(web, zenodo, tmp_path):
    web.pages[FILES + "mid.zip"] = bytes(len(zenodo["mid.zip"]))
    with pytest.raises(UnusableInput, match="wrong checksum"):
        list(download_psyllabus(tmp_path / "here"))
    assert list((tmp_path / "here").glob("mid.zip*")) == []


def test_one_click_imports_it_in_slices(admin_client, zenodo, monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    assert "research use only" in admin_client.get("/admin/").text
    for _ in range(2):
        admin_client.post("/dashboard/import/")
    slices = 0
    while not (run := Import.objects.get()).is_finished:
        jobs.continue_import(run.pk)
        slices += 1
    assert (run.status, Piece.objects.count(), slices > 1) == ("done", 4, True)
    assert "Imported notes to analyse</th><td>3<" in admin_client.get("/dashboard/").text


def test_a_failed_import_says_why(admin_client, web):
    web.pages[f"/api/records/{RECORD}"] = (503, {}, b"")
    jobs.continue_import(jobs.start_psyllabus_import().pk)
    assert "Zenodo cannot be reached" in admin_client.get("/admin/").text
