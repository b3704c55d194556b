CREATE TABLE IF NOT EXISTS {store:Identifier}.monitoring_findings (
  event_time DateTime('UTC') DEFAULT now(),
  host_id UInt32,
  severity LowCardinality(String),
  category LowCardinality(String),
  source LowCardinality(String),
  title String,
  detail String,
  metric String,
  value Nullable(Float64),
  question_id String
)
ENGINE = MergeTree
ORDER BY event_time
TTL event_time + INTERVAL 30 DAY
COMMENT 'Plumbline format 1'
