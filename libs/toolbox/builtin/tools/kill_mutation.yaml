description: Proposes to stop an unfinished mutation. A person must confirm it.
group: control
control: true
parameters:
  table: {type: table, required: true, description: As db.table.}
  mutationId: {type: string, required: true, description: From get_mutations.}
