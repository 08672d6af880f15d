"""Spares moto the work that took most of its time. Its conditions, limits and errors are left as they are."""

import copy
import json
from base64 import b64encode
from collections import defaultdict
from functools import cache

from moto.core import responses
from moto.dynamodb.models.table import Table
from moto.dynamodb.responses import DynamoHandler, DynamoResult


def _copy_of_table(table, memo):
    """moto copies the table for each item of a transaction. We only put and delete, so the items can be shared."""
    twin = copy.copy(table)
    twin.items = defaultdict(dict, {partition: dict(items) for partition, items in table.items.items()})
    return twin


def _serialized(handler, result):
    """Items that have been read are already in the wire's form, and moto would walk each against the API's model."""
    if isinstance(result, DynamoResult) and handler._get_action() in ("GetItem", "Query", "Scan"):
        headers = handler.response_headers | {"content-type": "application/x-amz-json-1.0", "status": 200}
        answer = {name: value for name, value in result.result.items() if value is not None}
        return 200, headers, json.dumps(answer, default=lambda binary: b64encode(binary).decode())
    return responses.BaseResponse.serialized(handler, result)


def speed_up():
    Table.__deepcopy__ = _copy_of_table
    DynamoHandler.serialized = _serialized
    responses.method_names_from_class = cache(responses.method_names_from_class)
