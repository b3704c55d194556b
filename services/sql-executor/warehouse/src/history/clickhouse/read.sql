SELECT conversation_id, answer_id, text, at_ms
FROM {store:Identifier}.conversations FINAL
WHERE asker = {asker:String} AND conversation_id = {conversation:String} AND NOT erased AND {is_known}
ORDER BY at_ms DESC
LIMIT {most:UInt32}
