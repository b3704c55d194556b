CREATE TABLE IF NOT EXISTS {store:Identifier}.answers (
  answer_id String,
  asked_at DateTime64(3, 'UTC'),
  user String,
  channel LowCardinality(String),
  domain LowCardinality(String),
  question String,
  verdict LowCardinality(String),
  error LowCardinality(String),
  context_commit LowCardinality(String),
  tools Array(LowCardinality(String)),
  sql Array(String),
  sources Array(String),
  terms Array(String),
  rounds UInt32,
  prompt_tokens UInt32,
  completion_tokens UInt32,
  cost Nullable(Float64),
  latency_ms UInt32
)
ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(asked_at) ORDER BY (asked_at, answer_id)
TTL toDateTime(asked_at) + INTERVAL 400 DAY
COMMENT 'Plumbline format 1';

CREATE TABLE IF NOT EXISTS {store:Identifier}.answer_terms (
  answer_id String, asked_at DateTime64(3, 'UTC'), domain LowCardinality(String), term String
)
ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(asked_at) ORDER BY (asked_at, answer_id, term)
TTL toDateTime(asked_at) + INTERVAL 400 DAY
COMMENT 'Plumbline format 1';

CREATE TABLE IF NOT EXISTS {store:Identifier}.answer_sources (
  answer_id String, asked_at DateTime64(3, 'UTC'), domain LowCardinality(String), source String
)
ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(asked_at) ORDER BY (asked_at, answer_id, source)
TTL toDateTime(asked_at) + INTERVAL 400 DAY
COMMENT 'Plumbline format 1';

CREATE TABLE IF NOT EXISTS {store:Identifier}.answer_feedback (
  feedback_id String,
  answer_id String,
  given_at DateTime64(3, 'UTC'),
  user String,
  domain LowCardinality(String),
  rating LowCardinality(String),
  is_correction Bool,
  text String,
  right_table String,
  right_sql String,
  right_value String
)
ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(given_at) ORDER BY (given_at, feedback_id)
TTL toDateTime(given_at) + INTERVAL 400 DAY
COMMENT 'Plumbline format 1'
