AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Brain Fight, an MCP server that directs debates. See docs/aws.md.

Parameters:
  HttpTokenSha256:
    Description: SHA-256 of the connector token, which MCP clients send. `make deploy` generates it.
    Type: String
    NoEcho: true
    AllowedPattern: "[0-9a-fA-F]{64}"
    ConstraintDescription: must be a SHA-256 hash in 64 hex digits
  ModeratorKeySha256:
    Description: SHA-256 of the moderator key, which signs a person in. `make deploy` generates it.
    Type: String
    NoEcho: true
    AllowedPattern: "[0-9a-fA-F]{64}"
    ConstraintDescription: must be a SHA-256 hash in 64 hex digits
  PublicUrl:
    Description: The address of a custom domain in front of the API. Empty means the API's own.
    Type: String
    Default: ""
    AllowedPattern: "(https://[A-Za-z0-9.-]+)?"
    ConstraintDescription: must be empty, or an https address with no path and no slash at the end
  Tools:
    Description: The groups of tools that clients see.
    Type: String
    Default: all
    AllowedPattern: "all|(debate|journal|arena)(,(debate|journal|arena))*"
    ConstraintDescription: must be all, or any of debate, journal and arena with commas between
  Timezone:
    Description: The time zone in which a day to look back begins, such as Pacific/Auckland. Empty means UTC.
    Type: String
    Default: ""
    AllowedPattern: "(UTC|[A-Z][A-Za-z]+(/[A-Za-z0-9_+-]+){1,2})?"
    ConstraintDescription: must be empty, UTC, or the name of a time zone such as Pacific/Auckland
  OpenStaleDays:
    Description: Days after which an idle open debate is deleted.
    Type: String
    Default: "7"
    AllowedPattern: "never|[0-9]{1,6}([.][0-9]+)?"
    ConstraintDescription: must be a number under 1000000, or never
  RetentionDays:
    Description: Days after which a settled debate's transcript is dropped.
    Type: String
    Default: "14"
    AllowedPattern: "never|[0-9]{1,6}([.][0-9]+)?"
    ConstraintDescription: must be a number under 1000000, or never
  HistoryKeep:
    Description: Newest debates kept per session and domain.
    Type: String
    Default: "50"
    AllowedPattern: "never|[0-9]{1,9}"
    ConstraintDescription: must be a whole number under 1000000000, or never
  OutcomeKeep:
    Description: Newest outcomes kept per session and domain.
    Type: String
    Default: "50"
    AllowedPattern: "never|[0-9]{1,9}"
    ConstraintDescription: must be a whole number under 1000000000, or never
  ArenaRetentionDays:
    Description: Days after which a completed room is deleted.
    Type: String
    Default: never
    AllowedPattern: "never|[0-9]{1,6}([.][0-9]+)?"
    ConstraintDescription: must be a number under 1000000, or never
  ArenaIdleMinutes:
    Description: Minutes after which agents stop waiting in an idle room.
    Type: String
    Default: "120"
    AllowedPattern: "never|[0-9]{1,6}([.][0-9]+)?"
    ConstraintDescription: must be a number under 1000000, or never
  SpaceMb:
    Description: The most that each invited person may store, in megabytes.
    Type: String
    Default: "100"
    AllowedPattern: "[1-9][0-9]{0,5}"
    ConstraintDescription: must be a whole number from 1 to 999999
  KeepWarm:
    Description: Whether a schedule keeps one instance loaded, so that a conversation seldom begins with a cold start.
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
  AlarmEmail:
    Description: Where alarms are sent. Empty means no alarms.
    Type: String
    Default: ""
    AllowedPattern: "([^@ ]+@[^@ ]+)?"
    ConstraintDescription: must be empty, or an e-mail address
  RequestsPerSecond:
    Description: The steady rate past which the API answers 429. It also caps what a flood can cost.
    Type: Number
    Default: 20
    MinValue: 1
  RequestBurst:
    Description: How many requests the API takes at once before that rate applies.
    Type: Number
    Default: 50
    MinValue: 1
  MemoryMb:
    Description: The app function's memory. More gives it more CPU, and makes a waiting agent cost more.
    Type: Number
    Default: 1024
    MinValue: 256
    MaxValue: 3008
  LogDays:
    Description: Days for which logs are kept.
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 180, 365]
  BackupDays:
    Description: Days for which the table can be restored, and so for which deleted text can be recovered.
    Type: Number
    Default: 35
    MinValue: 1
    MaxValue: 35

Conditions:
  HasAlarms: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasPublicUrl: !Not [!Equals [!Ref PublicUrl, ""]]
  KeepsWarm: !Equals [!Ref KeepWarm, "true"]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [arm64]
    Environment:
      Variables:
        BRAIN_FIGHT_TABLE: !Ref Table
        BRAIN_FIGHT_TIMEZONE: !Ref Timezone
        BRAIN_FIGHT_OPEN_STALE_DAYS: !Ref OpenStaleDays
        BRAIN_FIGHT_RETENTION_DAYS: !Ref RetentionDays
        BRAIN_FIGHT_HISTORY_KEEP: !Ref HistoryKeep
        BRAIN_FIGHT_OUTCOME_KEEP: !Ref OutcomeKeep
        BRAIN_FIGHT_ARENA_RETENTION_DAYS: !Ref ArenaRetentionDays
        BRAIN_FIGHT_ARENA_IDLE_MINUTES: !Ref ArenaIdleMinutes
        BRAIN_FIGHT_SPACE_MB: !Ref SpaceMb

Resources:
  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      # A named stage would prefix every path, and OAuth discovery must be at the root.
      StageName: $default
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref RequestsPerSecond
        ThrottlingBurstLimit: !Ref RequestBurst

  AppFunction:
    Type: AWS::Serverless::Function
    Metadata:
      # SAM copies ProjectRootDirectory before it runs make. A small folder there spares it copying .venv.
      BuildMethod: makefile
      ProjectRootDirectory: infra/aws
      ContextPath: .
      WorkingDirectory: .
    Properties:
      Description: The MCP endpoint, the pages and OAuth
      CodeUri: .
      Handler: handler.lambda_app.handler
      MemorySize: !Ref MemoryMb
      Timeout: 29 # The API gives up at 30 s, and a wait ends by 25.
      Role: !GetAtt AppRole.Arn
      LoggingConfig:
        LogGroup: !Ref AppLogs
      Environment:
        Variables:
          BRAIN_FIGHT_HTTP_TOKEN_SHA256: !Ref HttpTokenSha256
          BRAIN_FIGHT_MODERATOR_KEY_SHA256: !Ref ModeratorKeySha256
          BRAIN_FIGHT_PUBLIC_URL: !Ref PublicUrl
          BRAIN_FIGHT_TOOLS: !Ref Tools
      Events:
        # With no path this is the $default route. The app checks tokens itself, so there is no authorizer.
        Everything:
          Type: HttpApi
          Properties:
            ApiId: !Ref Api
            PayloadFormatVersion: "2.0"
        Warm:
          Type: Schedule
          Properties:
            Schedule: rate(5 minutes)
            State: !If [KeepsWarm, ENABLED, DISABLED]

  RetentionFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: makefile
      ProjectRootDirectory: infra/aws
      ContextPath: .
      WorkingDirectory: .
    Properties:
      Description: Deletes what has expired
      CodeUri: .
      Handler: handler.lambda_retention.handler
      MemorySize: 512
      Timeout: 900
      Role: !GetAtt RetentionRole.Arn
      LoggingConfig:
        LogGroup: !Ref RetentionLogs
      Events:
        Daily:
          Type: Schedule
          Properties:
            Schedule: rate(1 day)

  Table:
    Type: AWS::DynamoDB::Table
    # A first deploy that fails leaves no empty table behind.
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: due_queue, AttributeType: S}
        - {AttributeName: due_at, AttributeType: "N"}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema:
            - {AttributeName: due_queue, KeyType: HASH}
            - {AttributeName: due_at, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
      PointInTimeRecoverySpecification:
        PointInTimeRecoveryEnabled: true
        RecoveryPeriodInDays: !Ref BackupDays

  # IAM has no action for a transaction: it authorises each item as a PutItem or a DeleteItem.
  AppRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: lambda.amazonaws.com}
            Action: sts:AssumeRole
      Policies:
        - PolicyName: table-and-logs
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:Query
                  - dynamodb:PutItem
                  - dynamodb:DeleteItem
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action:
                  - dynamodb:Query
                Resource: !Sub ${Table.Arn}/index/due
              - Effect: Allow
                Action:
                  - logs:CreateLogStream
                  - logs:PutLogEvents
                Resource: !GetAtt AppLogs.Arn

  RetentionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: lambda.amazonaws.com}
            Action: sts:AssumeRole
      Policies:
        - PolicyName: table-and-logs
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:Query
                  - dynamodb:PutItem
                  - dynamodb:DeleteItem
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action:
                  - dynamodb:Query
                Resource: !Sub ${Table.Arn}/index/due
              - Effect: Allow
                Action:
                  - logs:CreateLogStream
                  - logs:PutLogEvents
                Resource: !GetAtt RetentionLogs.Arn

  AppLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: !Ref LogDays

  RetentionLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: !Ref LogDays

  Alarms:
    Type: AWS::SNS::Topic
    Condition: HasAlarms
    Properties:
      Subscription:
        - {Protocol: email, Endpoint: !Ref AlarmEmail}

  # A failed tool call is an HTTP 200 and a successful invocation, so only its log line shows it.
  AppFailures:
    Type: AWS::Logs::MetricFilter
    Condition: HasAlarms
    Properties:
      LogGroupName: !Ref AppLogs
      FilterPattern: >-
        { $.level = "ERROR" || $.code = "storage_unavailable" || $.code = "storage_damaged"
        || $.code = "newer_format" || $.code = "busy" }
      MetricTransformations:
        - MetricNamespace: !Sub BrainFight/${AWS::StackName}
          MetricName: Failures
          MetricValue: "1"

  FailureAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarms
    Properties:
      AlarmDescription: A call failed in the app or in DynamoDB. The app's log has the code.
      Namespace: !Sub BrainFight/${AWS::StackName}
      MetricName: Failures
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  ServerErrorAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarms
    Properties:
      AlarmDescription: The API answered 5xx. A page failed, or the function crashed, timed out or could not start.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  ThrottleAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarms
    Properties:
      AlarmDescription: Lambda had no instance to spare. Each waiting agent holds one; raise the account's quota.
      Namespace: AWS/Lambda
      MetricName: Throttles
      Dimensions: [{Name: FunctionName, Value: !Ref AppFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  RetentionAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarms
    Properties:
      AlarmDescription: The daily retention run failed. Expired text stays hidden, but is not yet deleted.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref RetentionFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

Outputs:
  ConnectorUrl:
    Description: The address to give an MCP client
    Value: !If
      - HasPublicUrl
      - !Sub ${PublicUrl}/mcp
      - !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/mcp
  PageUrl:
    Description: The arena and the journal, behind the moderator key
    Value: !If
      - HasPublicUrl
      - !Sub ${PublicUrl}/
      - !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/
  TableName:
    Description: The table, which outlives the stack
    Value: !Ref Table
