description: Proposes to stop a running query. A person must confirm it.
group: control
control: true
parameters:
  queryId: {type: string, required: true, description: From get_running_queries.}
