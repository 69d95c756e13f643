import pytest

from llmp.errors import InputError
from llmp.files import decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Bułki take 20 min", "cp1250"),
        ("Dvořák does paint", "cp1250"),
        ("Иван does paint", "cp1251"),
        ("打磨 takes 20 min", "gb18030"),
        *((f"{name} does paint", "cp1252") for name in ("Åsa", "Zoë", "Muñoz", "Søren", "Niccolò", "Hélène", "João")),
        *(("Zoë does paint", name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        pytest.param("x " * 200_000 + "é", "utf-8", id="late accent"),
    ],
)
def test_text_comes_back_as_it_was_typed(text, encoding):
    assert decode(text.encode(encoding), "task.txt") == text


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match="binary"):
        decode(bytes(range(256)) * 4, "task.txt")
