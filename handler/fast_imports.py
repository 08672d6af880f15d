"""Makes starting cheaper."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """What is imported lives as long as the process, so collecting garbage among it, now or later, is wasted."""
    gc.disable()
    try:
        with _deferring_validators():
            yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def _deferring_validators() -> Iterator[None]:
    """The SDK defines hundreds of models, and a server uses a few. Those defined in here are built on first use."""
    from pydantic import BaseModel

    usual = BaseModel.model_config
    BaseModel.model_config = usual | {"defer_build": True}
    try:
        yield
    finally:
        BaseModel.model_config = usual
