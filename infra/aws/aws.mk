# The AWS targets. docs/aws.md describes them.

STACK := brain-fight
PARAMS :=
ROTATE :=
FUNCTION := AppFunction
EVENT := $(if $(filter RetentionFunction,$(FUNCTION)),schedule,start-debate)
LAMBDA_ARCH ?= arm64
export SAM_CLI_TELEMETRY ?= 0

SAM_BIN := .venv-sam/bin
SAM_INSTALLED := .venv-sam/.installed
HOST_ARCH := $(if $(filter arm64 aarch64,$(shell uname -m)),arm64,x86_64)
LOCAL_BUILD := .aws-sam/local
COMPOSE := docker compose --file infra/aws/compose.yaml
# SAM hands the caller's credentials to its containers, so a local run is given none that are real.
OFFLINE := env -u AWS_PROFILE -u AWS_DEFAULT_PROFILE -u AWS_SESSION_TOKEN -u AWS_SECURITY_TOKEN \
	AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null AWS_EC2_METADATA_DISABLED=true \
	AWS_ACCESS_KEY_ID=local AWS_SECRET_ACCESS_KEY=local AWS_REGION=us-east-1 AWS_DEFAULT_REGION=us-east-1
# SAM's own Python runs the script, so that the two find the same credentials.
STACK_SCRIPT := PATH="$(CURDIR)/$(SAM_BIN):$$PATH" $(SAM_BIN)/python -m infra.aws
SAM_LOCAL := --template $(LOCAL_BUILD)/template.yaml --docker-network brain-fight

.PHONY: sam lock-sam deploy destroy local local-invoke local-stop local-build local-table
.PHONY: build-AppFunction build-RetentionFunction

sam: $(SAM_INSTALLED)

$(BIN)/uv:
	$(MAKE) install

# Python 3.13, because the same interpreter compiles the artifact's bytecode. pyenv's shim answers only when
# PYENV_VERSION selects it; failing that, uv fetches one.
$(SAM_INSTALLED): infra/aws/sam.lock | $(BIN)/uv
	PYENV_VERSION=3.13 $(BIN)/uv venv --quiet --clear --no-project --python 3.13 .venv-sam 2>/dev/null \
		|| $(BIN)/uv venv --quiet --clear --no-project --managed-python --python 3.13 .venv-sam
	$(BIN)/uv pip install --quiet --python $(SAM_BIN)/python -r infra/aws/sam.lock
	@touch $@

lock-sam:
	echo aws-sam-cli | $(BIN)/uv pip compile --quiet --universal --python-version 3.13 --no-header --no-annotate - -o infra/aws/sam.lock

# `sam build` calls these.
build-AppFunction build-RetentionFunction: sam
	$(BIN)/python -m infra.aws.artifact "$(ARTIFACTS_DIR)" $(LAMBDA_ARCH) $(SAM_BIN)/python

deploy: sam
	@LAMBDA_ARCH=arm64 $(STACK_SCRIPT) deploy $(STACK) $(PARAMS) $(if $(ROTATE),--rotate $(ROTATE))

destroy: sam
	@$(STACK_SCRIPT) destroy $(STACK) $(ARGS)

local: local-table local-build
	@echo "Connector: http://127.0.0.1:3000/mcp  Token: local-token  Moderator key: local-key"
	$(OFFLINE) $(SAM_BIN)/sam local start-api $(SAM_LOCAL) $(ARGS)

local-invoke: local-table local-build
	$(OFFLINE) $(SAM_BIN)/sam local invoke $(FUNCTION) $(SAM_LOCAL) --event infra/aws/events/$(EVENT).json $(ARGS)

local-stop:
	$(COMPOSE) down $(ARGS)

local-build: sam
	$(OFFLINE) LAMBDA_ARCH=$(HOST_ARCH) $(SAM_BIN)/sam build --build-dir $(LOCAL_BUILD)
	$(BIN)/python -m infra.aws.local_template $(LOCAL_BUILD)/template.yaml $(HOST_ARCH)

local-table: | $(BIN)/uv
	@docker info >/dev/null 2>&1 || { echo "This needs Docker, which is not running; make run serves without it." >&2; exit 1; }
	$(COMPOSE) up --detach --wait
	$(OFFLINE) AWS_ENDPOINT_URL_DYNAMODB=http://127.0.0.1:8001 BRAIN_FIGHT_TABLE=brain-fight $(BIN)/brain-fight-mcp create-table
