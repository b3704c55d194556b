INSERT INTO {store:Identifier}.monitoring_findings
  (host_id, severity, category, source, title, detail, metric, value, question_id)
SELECT
  {host:UInt32}, {severity:String}, {category:String}, {source:String}, {title:String},
  {detail:String}, {metric:String}, toFloat64OrNull({value:String}), {question:String}
