DELETE FROM plumbline.conversations WHERE asker = $1 AND conversation_id = $2
