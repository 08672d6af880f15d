"""The store as one DynamoDB table. It never scans, and uses no batch call, so nothing comes back unprocessed."""

import random
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any

from botocore.exceptions import (
    BotoCoreError,
    ClientError,
    HTTPClientError,
    MissingDependencyException,
    NoCredentialsError,
    NoRegionError,
    ProfileNotFound,
)
from botocore.exceptions import ConnectionError as AwsConnectionError

from core.store import (
    FORMAT,
    Change,
    Conflict,
    Delete,
    Key,
    Put,
    Queue,
    Record,
    Scrub,
    space_of,
    stored_due,
    unavailable,
)
from infra.compression import compress, expand

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

DUE_INDEX = "due"
# An index partition takes 1,000 writes a second, so each queue is spread over several. Part of the stored format.
SHARDS = 8
# One request sees one queue. Every debate passes through these two, so they get enough looks to keep up.
_BUSIER = {Queue.TRANSCRIPT: 4, Queue.HISTORY: 2}
# Spaces share the shards. This many keys still cost no more to read than one.
_GLANCED = 16
# A body up to this size fits one write unit beside its keys, so it is left readable.
_PLAIN_BYTES = 800

_RACES = {"ConditionalCheckFailed", "TransactionConflict"}
_THROTTLES = {"ProvisionedThroughputExceeded", "RequestLimitExceeded", "Throttling", "ThrottlingError"}


def connect() -> "DynamoDBClient":
    import boto3
    from botocore.config import Config

    # Three tries of three seconds leave time to answer before API Gateway gives up at thirty.
    config = Config(
        connect_timeout=2,
        read_timeout=3,
        retries={"mode": "standard", "total_max_attempts": 3},
        max_pool_connections=32,
        parameter_validation=False,
    )
    with _translated():
        return boto3.client("dynamodb", config=config)


class DynamoStore:
    def __init__(self, client: "DynamoDBClient", table: str) -> None:
        self.client = client
        self.table = table

    def get(self, key: Key) -> Record | None:
        return self._get(key, is_consistent=True)

    def peek(self, key: Key) -> Record | None:
        return self._get(key, is_consistent=False)

    def _get(self, key: Key, *, is_consistent: bool) -> Record | None:
        with _translated():
            item = self.client.get_item(TableName=self.table, Key=_key(key), ConsistentRead=is_consistent).get("Item")
        return _record(item) if item else None

    def page(self, partition: str, prefix: str, *, after: str | None, limit: int, descending: bool) -> list[Record]:
        query: dict[str, Any] = {
            "KeyConditionExpression": "pk = :pk AND begins_with(sk, :prefix)" if prefix else "pk = :pk",
            "ExpressionAttributeValues": {":pk": {"S": partition}} | ({":prefix": {"S": prefix}} if prefix else {}),
            "ScanIndexForward": not descending,
            "ConsistentRead": True,
            "Limit": limit,
        }
        if after is not None:
            query["ExclusiveStartKey"] = _key(Key(partition, after))
        return [_record(item) for item in islice(self._items(query), limit)]

    def commit(self, changes: Sequence[Change]) -> None:
        with _translated():
            try:
                self._write(changes)
            except ClientError as error:
                if not _reasons(error) & _RACES:
                    raise
                if not error.response.get("ResponseMetadata", {}).get("RetryAttempts"):
                    raise Conflict from None
                # An earlier try timed out or was throttled, and may be the very write that this one ran into.
                if not self._has_landed(changes):
                    raise unavailable("DynamoDB did not confirm the write.") from error

    def due(self, queue: Queue, until: int) -> Iterator[Key]:
        for name in dict.fromkeys(_index_key(queue, shard, it) for it in (1, FORMAT) for shard in range(SHARDS)):
            yield from map(_key_of, self._items(_due_query(name, until, limit=200)))

    def glance(self, cutoffs: Mapping[Queue, int], *, near: str, limit: int) -> list[Key]:
        ((queue, until),) = random.choices(list(cutoffs.items()), [_BUSIER.get(queue, 1) for queue in cutoffs])
        query = _due_query(_index_key(queue, _shard(near), FORMAT), until, max(limit, _GLANCED))
        keys = map(_key_of, islice(self._items(query), query["Limit"]))
        return [key for key in keys if space_of(key.partition) == space_of(near)][:limit]

    def scrub(self, deletions: int, how: Scrub = Scrub.NOW) -> None:
        """DynamoDB frees its own space. Backups keep deleted text until they expire."""

    def close(self) -> None:
        self.client.close()

    def create_table(self) -> bool:
        """Make the table that template.yaml describes. False if it is already there."""
        with _translated():
            try:
                self.client.create_table(TableName=self.table, **TABLE)
            except self.client.exceptions.ResourceInUseException:
                return False
            self.client.get_waiter("table_exists").wait(TableName=self.table, WaiterConfig={"Delay": 1})
        return True

    def _items(self, query: dict[str, Any]) -> Iterator[Mapping[str, Any]]:
        while True:
            with _translated():
                response = self.client.query(TableName=self.table, **query)
            yield from response["Items"]
            if "LastEvaluatedKey" not in response:
                return
            query = query | {"ExclusiveStartKey": response["LastEvaluatedKey"]}

    def _write(self, changes: Sequence[Change]) -> None:
        # A transaction costs twice as much as a plain write, and most turns change one record.
        match changes:
            case [Put() as put]:
                self.client.put_item(**self._request(put))
            case [Delete() as delete]:
                self.client.delete_item(**self._request(delete))
            case _:
                actions: Any = [{type(change).__name__: self._request(change)} for change in changes]
                self.client.transact_write_items(TransactItems=actions)

    def _request(self, change: Change) -> dict[str, Any]:
        request: dict[str, Any] = {"TableName": self.table}
        request |= {"Item": _item(change.record)} if isinstance(change, Put) else {"Key": _key(change.key)}
        if change.expected is not None:
            request["ConditionExpression"] = "ver = :expected"
            request["ExpressionAttributeValues"] = {":expected": {"S": change.expected}}
        elif isinstance(change, Put):
            request["ConditionExpression"] = "attribute_not_exists(pk)"
        return request

    def _has_landed(self, changes: Sequence[Change]) -> bool:
        """A commit is atomic and its versions are unique, so one of them in place proves all of it."""
        puts = [change.record for change in changes if isinstance(change, Put)]
        if puts:
            return any((found := self.get(put.key)) and found.version == put.version for put in puts)
        return all(self.get(change.key) is None for change in changes if isinstance(change, Delete))


TABLE: dict[str, Any] = {
    "BillingMode": "PAY_PER_REQUEST",
    "AttributeDefinitions": [
        {"AttributeName": "pk", "AttributeType": "S"},
        {"AttributeName": "sk", "AttributeType": "S"},
        {"AttributeName": "due_queue", "AttributeType": "S"},
        {"AttributeName": "due_at", "AttributeType": "N"},
    ],
    "KeySchema": [{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}],
    "GlobalSecondaryIndexes": [
        {
            "IndexName": DUE_INDEX,
            "KeySchema": [
                {"AttributeName": "due_queue", "KeyType": "HASH"},
                {"AttributeName": "due_at", "KeyType": "RANGE"},
            ],
            "Projection": {"ProjectionType": "KEYS_ONLY"},
        }
    ],
}


def _shard(partition: str) -> int:
    return zlib.crc32(partition.encode()) % SHARDS


def _index_key(queue: Queue, shard: int, format_: int) -> str:
    # A format 1 release deletes what falls due in this one queue without reading it, so later records are filed apart.
    return f"{queue}#{shard}#2" if queue is Queue.FIXED and format_ > 1 else f"{queue}#{shard}"


def _due_query(index_key: str, until: int, limit: int) -> dict[str, Any]:
    return {
        "IndexName": DUE_INDEX,
        "KeyConditionExpression": "due_queue = :queue AND due_at <= :until",
        "ExpressionAttributeValues": {":queue": {"S": index_key}, ":until": {"N": str(until)}},
        "Limit": limit,
    }


def _key(key: Key) -> dict[str, Any]:
    return {"pk": {"S": key.partition}, "sk": {"S": key.sort}}


def _key_of(item: Mapping[str, Any]) -> Key:
    return Key(item["pk"]["S"], item["sk"]["S"])


def _item(record: Record) -> dict[str, Any]:
    item = _key(record.key) | {
        "ver": {"S": record.version},
        "fmt": {"N": str(record.format)},
        "body": {"S": record.body},
    }
    if record.format > 1 and len(body := record.body.encode()) > _PLAIN_BYTES:
        # A format 1 release reads `body` before it sees the format and refuses the record.
        item |= {"body": {"S": ""}, "zip": {"B": compress(body)}}
    if record.due:
        item["due_queue"] = {"S": _index_key(record.due.queue, _shard(record.key.partition), record.format)}
        item["due_at"] = {"N": str(record.due.at)}
    return item


def _record(item: Mapping[str, Any]) -> Record:
    due = stored_due(item["due_queue"]["S"].partition("#")[0], int(item["due_at"]["N"])) if "due_at" in item else None
    return Record(_key_of(item), item["ver"]["S"], body_of(item), due, int(item["fmt"]["N"]))


def body_of(item: Mapping[str, Any]) -> str:
    return expand(item["zip"]["B"]) if "zip" in item else str(item["body"]["S"])


def _reasons(error: ClientError) -> set[str]:
    """The error's code, and those that a cancelled transaction gives for each of its items."""
    cancellations: Any = error.response.get("CancellationReasons", [])
    code = error.response.get("Error", {}).get("Code", "").removesuffix("Exception")
    return {code, *(reason.get("Code") for reason in cancellations)}


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        reasons = _reasons(error)
        if reasons & _THROTTLES:
            raise unavailable("DynamoDB is throttling requests.") from error
        if "ResourceNotFound" in reasons:
            raise unavailable("The DynamoDB table that BRAIN_FIGHT_TABLE names does not exist.") from error
        raise unavailable(f"DynamoDB refused the request ({error.response.get('Error', {}).get('Code')}).") from error
    except NoRegionError as error:
        raise unavailable("No AWS region is set; set AWS_DEFAULT_REGION.") from error
    except NoCredentialsError as error:
        raise unavailable("No AWS credentials were found.") from error
    except MissingDependencyException as error:
        raise unavailable(
            "These AWS credentials, such as those from `aws login`, need the awscrt package. Install botocore[crt] "
            'beside brain-fight-mcp, or run: eval "$(aws configure export-credentials --format env)".'
        ) from error
    except (AwsConnectionError, HTTPClientError) as error:
        raise unavailable("DynamoDB cannot be reached, or did not answer in time.") from error
    except BotoCoreError as error:
        raise unavailable(_setup_fault(error)) from error


def _setup_fault(error: BotoCoreError) -> str:
    """The error's own text is left out, since it can quote what a credential helper printed."""
    name = type(error).__name__
    if isinstance(error, ProfileNotFound):
        return "The AWS profile that AWS_PROFILE names does not exist."
    if any(word in name for word in ("Login", "SSO", "Token")):
        return f"The AWS sign-in is missing or has expired ({name}); run `aws login` or `aws sso login`."
    return f"The AWS credentials or configuration cannot be used ({name})."
