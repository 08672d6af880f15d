"""What a tool knows about the call that it is serving."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum

from core.clock import SECOND
from core.engine import Engine
from handler.services import Services

# API Gateway gives up after 30 seconds, a cold start included, and most clients after 60.
ALLOWANCE = 25 * SECOND


class Transport(Enum):
    STDIO = "stdio"
    HTTP = "http"
    LAMBDA = "lambda"


async def _always_welcome() -> None:
    pass


@dataclass(frozen=True)
class Call:
    services: Services
    transport: Transport
    deadline: int  # when long work must stop, to answer in time
    address: Callable[[], str]  # where the pages are
    report_progress: Callable[[float, float], Awaitable[None]]
    confirm_caller: Callable[[], Awaitable[None]] = _always_welcome  # refuses one since shut out

    @property
    def engine(self) -> Engine:
        return self.services.engine
