SELECT conversation_id, answer_id, text, at_ms
FROM plumbline.conversations
WHERE asker = $1 AND conversation_id = $2
ORDER BY at_ms DESC
LIMIT $3
