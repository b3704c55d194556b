description: What one host's threads are doing now, grouped by stack, those of queries first.
group: settings
one_host: true
parameters:
  queryId: {type: string}
  limit: {type: integer, default: 20, min: 1, max: 500}
phrases:
  - stack traces [threads]
  - stacktraces [threads]
  - thread dump|stacks
  - what threads doing
