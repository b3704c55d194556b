-- Two first writers would otherwise collide in the catalogue.
SELECT pg_advisory_xact_lock(hashtext('plumbline.conversations'));
CREATE TABLE IF NOT EXISTS plumbline.conversations (
  asker text NOT NULL,
  conversation_id text NOT NULL,
  answer_id text NOT NULL,
  text text NOT NULL,
  at_ms bigint NOT NULL,
  PRIMARY KEY (asker, conversation_id, answer_id)
);
COMMENT ON TABLE plumbline.conversations IS 'Plumbline format 1'
