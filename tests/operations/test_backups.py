import subprocess
import zipfile

import psycopg

from benchmarks.own_site import recording_id
from portal.local.servers import start_servers
from portal.local.supervisor import Supervisor
from tests.installation import Installation, eventually
from tests.music import SAMPLE
from tests.takes import midi

ALWAYS_CHANGING = ("catalog_worker", "catalog_loosefile", "catalog_engraving")
A_WEEK = """
from datetime import date
from django.core.files.base import ContentFile
from catalog.lessons.writing import Line, WriteUp, save_lesson
from catalog.studio.pupils import add_pupil
from catalog.takes.sending import send_take
from catalog.takes.studies import begin_with_work
pupil = add_pupil(User.objects.create_user("wieck"), "Mia")
save_lesson(pupil, WriteUp(date(2025, 3, 3), [Line(title="Scales")], note="Evenly"))
send_take(begin_with_work(pupil.works.get()), ContentFile({take!r}, "take.mid"))
"""
THE_WEEK = """SELECT pupil.name, lesson.note, take.file FROM catalog_pupil pupil
JOIN catalog_lesson lesson ON lesson.pupil_id = pupil.id
JOIN catalog_study study ON study.pupil_id = pupil.id
JOIN catalog_take take ON take.study_id = study.id WHERE take.status = 'done'"""


def contents(home):
    with psycopg.connect(home.database_url) as database:
        tables = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        rows = {
            table: database.execute(
                f"SELECT count(*), sum(hashtext(whole::text)) FROM {table} whole"
            ).fetchone()
            for (table,) in tables.fetchall()
            if table not in ALWAYS_CHANGING
        }
    files = {file.name: file.read_bytes() for file in home.media.glob("*/*")}
    return rows, files, home.secret_key()


def test_a_backup_of_a_running_site_restores_into_an_empty_one_only(installed, running, tmp_path):
    recording = recording_id(running.upload(SAMPLE.read_bytes()))
    installed.shell(A_WEEK.format(take=(take := midi().read())))
    eventually(lambda: running.query(THE_WEEK))
    eventually(
        lambda: running.query("SELECT 1 FROM catalog_analysis WHERE recording_id = %s", recording)
    )
    backup, partial = tmp_path / "backup.zip", tmp_path / "partial.zip"
    assert "Wrote the database" in installed.run("backup", backup).stdout
    assert backup.stat().st_mode & 0o077 == 0
    assert "not empty" in installed.run("restore", backup).stderr

    with zipfile.ZipFile(backup) as whole, zipfile.ZipFile(partial, "w") as cut:
        cut.writestr("database.dump", whole.read("database.dump")[:50_000])
        cut.writestr("secret-key", "another site’s")
        cut.writestr("media/recordings/stray", b"sound")
    with Installation("restored") as new, Supervisor(new.home) as supervisor:
        start_servers(supervisor, redis=False)
        assert "not a whole backup" in new.run("restore", SAMPLE).stderr
        assert "pg_restore" in new.run("restore", partial).stderr
        assert new.home.secret_key() != "another site’s"
        (new.home.media / "recordings" / recording).write_bytes(b"what a killed restore left")
        restore = [*new.command, "restore", "-"]
        subprocess.run(restore, input=backup.read_bytes(), env=new.environment, check=True)
        rows, files, key = contents(new.home)
        with psycopg.connect(new.home.database_url) as database:
            ((name, note, file),) = database.execute(THE_WEEK).fetchall()
        assert (name, note, (new.home.media / file).read_bytes()) == ("Mia", "Evenly", take)
    assert (rows, files, key) == contents(installed.home)
    assert rows["catalog_piece"][0] > 100
    assert files[recording] == SAMPLE.read_bytes()
