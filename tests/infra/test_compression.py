"""Compressed bodies are part of the stored format."""

import pytest

from infra.compression import expand

STORED = bytes.fromhex("78bb1c932aa023a578c1926b8b53c1457aaa4259629ebd522d002db11ab4")


def test_a_body_that_format_2_stored_still_expands():
    assert expand(STORED) == '{"session_id":"default","domain":"general","context":"Should I sell the van?"}'


@pytest.mark.parametrize("damaged", [b"", b"not zlib", STORED[:-1] + b"?", STORED[:-8]])
def test_a_damaged_body_expands_to_nothing(damaged):
    assert expand(damaged) == ""
