CREATE TABLE IF NOT EXISTS {store:Identifier}.conversations (
  asker String,
  conversation_id String,
  answer_id String,
  text String,
  at_ms Int64,
  erased UInt8 DEFAULT 0,
  written_at DateTime64(6, 'UTC') DEFAULT now64(6)
)
ENGINE = ReplacingMergeTree(written_at)
ORDER BY (asker, conversation_id, answer_id)
COMMENT 'Plumbline format 1'
