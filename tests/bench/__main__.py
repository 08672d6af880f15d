"""`make bench` runs every benchmark; `make bench ARGS="cold warm"` runs some."""

import sys
from importlib import import_module

from tests.harness.environment import isolate

NAMES = (
    "reading",
    "screening",
    "size",
    "cold",
    "warm",
    "keep_warm",
    "cost",
    "arena",
    "review",
    "scale",
    "people",
    "search",
    "transfer",
    "faults",
)

if __name__ == "__main__":
    if not set(chosen := sys.argv[1:] or NAMES) <= set(NAMES):
        sys.exit(f"The benchmarks are: {' '.join(NAMES)}")
    isolate()
    sys.stdout.reconfigure(line_buffering=True)
    for name in chosen:
        print(f"\n== {name}")
        import_module(f"tests.bench.{name}").main()
