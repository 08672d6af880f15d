"""Turns a built template into one for `sam local`.

SAM has no flag for the architecture, and its --env-vars drops any variable that the template does not declare.
"""

import json
import sys
from pathlib import Path

import yaml  # type: ignore[import-untyped]

SETTINGS = Path(__file__).with_name("local.json")


def localise(built: Path, architecture: str) -> None:
    template = yaml.safe_load(built.read_text())
    template["Globals"]["Function"]["Architectures"] = [architecture]
    for resource in template["Resources"].values():
        if resource["Type"] == "AWS::Serverless::Function":
            environment = resource["Properties"].setdefault("Environment", {"Variables": {}})
            environment["Variables"] |= json.loads(SETTINGS.read_text())
    built.write_text(yaml.safe_dump(template, sort_keys=False))


if __name__ == "__main__":
    localise(Path(sys.argv[1]), sys.argv[2])
