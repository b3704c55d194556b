-- The writer may only insert. A merge then drops the rows that these replace.
INSERT INTO {store:Identifier}.conversations (asker, conversation_id, answer_id, erased)
SELECT DISTINCT asker, conversation_id, answer_id, 1
FROM {store:Identifier}.conversations
WHERE asker = {asker:String} AND conversation_id = {conversation:String} AND {is_known}
