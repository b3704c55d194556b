SELECT toUInt8(
    (SELECT count() FROM {database:Identifier}.{table:Identifier})
    != (SELECT count() FROM {database:Identifier}.{table:Identifier} FINAL)
)
