"""moto's CloudFormation, S3 and STS on loopback, in this process so that a test can see and set a stack's state.

moto does not run the Serverless transform: it makes the table, roles and log groups, but no API or function.
"""

import json
from contextlib import contextmanager

import boto3
import pytest
from moto.cloudformation.models import ChangeSet, cloudformation_backends
from moto.cloudformation.parsing import ResourceMap
from moto.server import ThreadedMotoServer

ACCOUNT = "123456789012"
REGION = "us-east-1"


@contextmanager
def cloud():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        with pytest.MonkeyPatch.context() as patch:
            # moto takes the bucket from a template's path only when the host is called localhost.
            patch.setenv("AWS_ENDPOINT_URL", f"http://localhost:{server.get_host_and_port()[1]}")
            patch.setenv("SAM_CLI_POLL_DELAY", "0.1")
            patch.setattr(ChangeSet, "apply", _apply)
            patch.setattr(ResourceMap, "delete", _knowing_both_retains(ResourceMap.delete))
            _make_sams_bucket()
            yield
    finally:
        server.stop()


def stack_named(name):
    stacks = cloudformation_backends[ACCOUNT][REGION].stacks.values()
    return next((stack for stack in stacks if stack.name == name), None)


def create_stack(name, status):
    """A stack of one bucket, in any state."""
    _create(name, {"ConnectorUrl": "https://example.com/mcp", "PageUrl": "https://example.com/"})
    stack_named(name).status = status


def _make_sams_bucket():
    # SAM would make this stack itself, but moto drops the tag that it then looks for.
    tags = [{"Key": "ManagedStackSource", "Value": "AwsSamCli"}]
    _create("aws-sam-cli-managed-default", {"SourceBucket": {"Ref": "Bucket"}}, Tags=tags)


def _create(name, outputs, **options):
    template = {
        "Resources": {"Bucket": {"Type": "AWS::S3::Bucket"}},
        "Outputs": {key: {"Value": value} for key, value in outputs.items()},
    }
    boto3.Session().client("cloudformation").create_stack(StackName=name, TemplateBody=json.dumps(template), **options)


def _knowing_both_retains(delete):
    """moto lacks RetainExceptOnCreate, which is Retain for a stack whose creation has succeeded."""

    def knowing(resources):
        for resource in resources._resource_json_map.values():
            if resource.get("DeletionPolicy") == "RetainExceptOnCreate":
                resource["DeletionPolicy"] = "Retain"
        delete(resources)

    return knowing


def _apply(change_set):
    """moto's own leaves the stack with no outputs, and fails on a parameter that an unmade resource refers to."""
    change_set.stack.resource_map.input_parameters = change_set.parameters
    change_set.stack.update(change_set.template, parameters=change_set.parameters)
