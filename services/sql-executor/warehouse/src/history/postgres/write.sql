INSERT INTO plumbline.conversations (asker, conversation_id, answer_id, text, at_ms)
VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (asker, conversation_id, answer_id)
DO UPDATE SET text = excluded.text, at_ms = excluded.at_ms
