"""The Lambda handler, with each answer saying what the invocation imported, read, built and asked of DynamoDB."""

import sys
from pathlib import Path

from botocore.client import BaseClient

from core.base_model import Model
from handler import lambda_app

PRODUCT = str(Path(lambda_app.__file__).parents[1])
_files, _requests, _make_api_call = [], [], BaseClient._make_api_call


def _on_audit(event, arguments):
    if event == "open" and str(arguments[0]).startswith((f"{PRODUCT}/core", f"{PRODUCT}/handler")):
        _files.append(str(arguments[0]))


def _recorded(client, operation, parameters):
    _requests.append(operation)
    return _make_api_call(client, operation, parameters)


def _built(model=Model):
    return {it for kind in model.__subclasses__() for it in _built(kind)} | (
        {model.__name__} if model.__pydantic_complete__ else set()
    )


sys.addaudithook(_on_audit)
BaseClient._make_api_call = _recorded


def handler(event, context):
    modules, models = set(sys.modules), _built()
    _files.clear()
    _requests.clear()
    answer = lambda_app.handler(event, context)
    return answer | {"loads": [*(sys.modules.keys() - modules), *_files, *(_built() - models)], "requests": _requests}
