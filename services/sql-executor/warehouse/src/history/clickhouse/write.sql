INSERT INTO {store:Identifier}.conversations (asker, conversation_id, answer_id, text, at_ms)
SELECT {asker:String}, {conversation:String}, {answer:String}, {text:String}, {at_ms:Int64}
WHERE {is_known}
