SELECT conversation_id, answer_id, text, at_ms
FROM plumbline.conversations
WHERE asker = $1 AND answer_id = ''
ORDER BY at_ms DESC
LIMIT $2
