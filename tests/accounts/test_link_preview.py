import struct
from pathlib import Path

from django.contrib.staticfiles import finders


def test_the_picture_is_a_small_png_of_the_size_that_chat_apps_expect():
    picture = Path(finders.find("img/preview.png")).read_bytes()
    assert picture.startswith(b"\x89PNG")
    assert struct.unpack(">II", picture[16:24]) == (1200, 630)
    assert len(picture) < 60_000
