SELECT toUInt8(
    (SELECT count() FROM {target_database:Identifier}.{target:Identifier})
    > (SELECT count() FROM {database:Identifier}.{table:Identifier})
)
