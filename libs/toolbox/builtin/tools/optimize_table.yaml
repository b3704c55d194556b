description: Proposes to merge a table's parts. A person must confirm it.
group: control
control: true
parameters:
  table: {type: table, required: true, description: As db.table.}
  partitionId: {type: string, description: Only this partition.}
  final: {type: boolean, default: false, description: Rewrite each partition as one part. It is costly.}
