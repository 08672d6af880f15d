import pytest
from pydantic import BaseModel, ValidationError

from core.text.data_files import load
from core.text.terms import Words


def test_a_file_is_read_once():
    assert load("core.text", "words.en", Words) is load("core.text", "words.en", Words)


def test_a_file_that_does_not_fit_its_model_is_refused():
    class Recipe(BaseModel):
        flour: int

    with pytest.raises(ValidationError, match="flour"):
        load("core.text", "words.en", Recipe)


def test_a_missing_package_is_named():
    with pytest.raises(ModuleNotFoundError, match="nowhere"):
        load("nowhere", "words.en", Words)
