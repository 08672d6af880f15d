"""The command behind `make deploy` and `make destroy`. It runs in the checkout, with `sam` on the PATH."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from core.refusal import Refusal
from infra.aws.deploy import deploy
from infra.aws.destroy import destroy
from infra.aws.pending_secrets import Secret
from infra.aws.stack import Stack

ROTATIONS = {"token": [Secret.TOKEN], "key": [Secret.KEY], "both": list(Secret)}


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    try:
        if options.command == "deploy":
            deploy(Stack(options.stack), options.parameters, ROTATIONS.get(options.rotate, []))
        else:
            destroy(Stack(options.stack), ask=not options.no_prompts)
    except Refusal as refusal:
        sys.exit(refusal.message)
    except KeyboardInterrupt:
        sys.exit("Stopped here, but CloudFormation may carry on. Running the same command again is safe.")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m infra.aws")
    commands = parser.add_subparsers(dest="command", required=True)
    deploying = commands.add_parser("deploy")
    deploying.add_argument("stack")
    deploying.add_argument("parameters", nargs="*", metavar="NAME=VALUE")
    deploying.add_argument("--rotate", choices=ROTATIONS)
    destroying = commands.add_parser("destroy")
    destroying.add_argument("stack")
    destroying.add_argument("--no-prompts", action="store_true")
    return parser


if __name__ == "__main__":
    main(sys.argv[1:])
