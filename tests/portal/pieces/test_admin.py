from tests.factories import make_piece


def test_a_moderators_edit_is_recorded_and_moves_the_level(admin_client, admin_user):
    piece = make_piece("Minuet", angle=0)
    form = {"composer": piece.composer_id, "title": "Air", "era": "Classical", "renown": 0}
    listing = {"listings-0-board": "henle", "listings-0-grade": "2", "listings-0-source": "Henle"}
    counts = {
        "listings-TOTAL_FORMS": 1,
        "listings-INITIAL_FORMS": 0,
        "videos-TOTAL_FORMS": 0,
        "videos-INITIAL_FORMS": 0,
        "edits-TOTAL_FORMS": 0,
        "edits-INITIAL_FORMS": 0,
    }
    response = admin_client.post(
        f"/admin/catalog/piece/{piece.pk}/change/", form | listing | counts, follow=True
    )
    piece.refresh_from_db()
    assert "changed successfully" in response.text
    assert (piece.slug, piece.level, piece.level_source) == ("haydn-air", 3, "listings")
    assert [edit.changes for edit in piece.edits.filter(author=admin_user)] == [
        {"listings": [[], [["henle", "2", "Henle"]]]},
        {"title": ["Minuet", "Air"]},
    ]
    assert "Air" in admin_client.get("/admin/catalog/piece/?q=haydn").text
    assert (
        admin_client.get("/admin/catalog/piece/", {"q": " ".join(map(str, range(400)))}).status_code
        == 200
    )
