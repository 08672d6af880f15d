"""What starting leaves for later."""

import gc

import pytest
from pydantic import BaseModel, ValidationError

from handler.fast_imports import loading


@pytest.fixture(autouse=True)
def thawed():
    yield
    gc.unfreeze()


def test_a_model_defined_while_loading_is_built_on_first_use_and_then_validates():
    with loading():

        class Early(BaseModel):
            count: int

    assert not Early.__pydantic_complete__
    assert Early(count="2").count == 2
    with pytest.raises(ValidationError):
        Early(count="many")


def test_a_model_defined_afterwards_is_built_as_usual_even_if_loading_failed():
    with pytest.raises(ImportError), loading():
        raise ImportError

    class Late(BaseModel):
        count: int

    assert Late.__pydantic_complete__
    assert gc.isenabled()
