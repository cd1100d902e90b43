import pytest

from tests.factories import make_recording

SOUND = bytes(range(256)) * 1000


@pytest.mark.parametrize(
    ("asked", "status", "told", "sent"),
    [
        ("bytes=0-", 206, "bytes 0-255999/256000", SOUND),
        ("bytes=7-7", 206, "bytes 7-7/256000", SOUND[7:8]),
        ("bytes=-5", 206, "bytes 255995-255999/256000", SOUND[-5:]),
        ("bytes=9-999999", 206, "bytes 9-255999/256000", SOUND[9:]),
        ("bytes=256000-", 416, "bytes */256000", b""),
        ("bytes=1-2,5-6", 200, None, SOUND),
        ("bars=1-2", 200, None, SOUND),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_each_kind_of_range(client, member, asked, status, told, sent):
    url = make_recording(SOUND, member).get_absolute_url() + "sound"
    answer = client.get(url, headers={"Range": asked})
    assert (answer.status_code, answer.get("Content-Range")) == (status, told)
    assert (answer.getvalue(), int(answer["Content-Length"])) == (sent, len(sent))
