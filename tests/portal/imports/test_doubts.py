from catalog.imports.doubts import doubtful_records
from catalog.imports.importing import import_source
from catalog.imports.rows import Row, Source
from catalog.models import Piece
from tests.factories import make_piece


def test_only_a_moderator_decides_a_doubtful_match(client, member, admin_client):
    make_piece("Waltz in A minor", "Frédéric Chopin", catalogue="B. 150")
    import_source(Source("list", rows=[Row("1", "Chopin", "Waltz in A minor", published_level=4)]))
    decide = f"/imports/doubts/{doubtful_records().get().pk}/"
    assert client.get("/imports/doubts/").status_code == client.post(decide).status_code == 403
    assert "B. 150" in admin_client.get("/imports/doubts/").text
    admin_client.post(decide, {"same": ""})
    assert Piece.objects.get(level=4).catalogue == ""
    assert (
        "decided on this row already" in admin_client.post(decide, {"same": ""}, follow=True).text
    )
