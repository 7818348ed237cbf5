import os
import random

import pytest

from probant.decoding import decode, read_text
from probant.errors import ProbantError

TEXTS = [
    "Café",
    "a;b\r\né;è\r\n",
    "L’œuvre coûte 5 €…",
    "\x1b[31mÉCHEC\x1b[0m\n" * 30,
    "<meta charset=windows-1252>é",
    "",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", TEXTS)
def test_usual_encodings(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\r", bytes(100), random.Random(0).randbytes(2000)])
def test_binary_is_no_text(data):
    assert decode(data) is None


@pytest.mark.parametrize(
    ("name", "code"), [("absent", "missing"), ("", "folder"), ("zeros", "binary"), ("long", "oversized")]
)
def test_what_cannot_be_read_is_named(tmp_path, name, code):
    (tmp_path / "zeros").write_bytes(bytes(10))
    (tmp_path / "long").write_text("x" * 11)
    with pytest.raises(ProbantError) as error:
        read_text(tmp_path / name, 10)
    assert error.value.message.code == f"source.{code}"
    assert str(tmp_path / name) in str(error.value)


@pytest.mark.skipif(os.name != "posix", reason="no /dev/fd")
def test_a_named_pipe_is_read(tmp_path):
    reading, writing = os.pipe()
    os.write(writing, b"piped")
    os.close(writing)
    assert read_text(tmp_path / f"/dev/fd/{reading}", 10) == "piped"
    os.close(reading)
