SELECT toUInt8(
    (SELECT sum({total:Identifier}) FROM {target_database:Identifier}.{target:Identifier})
    > (SELECT count() FROM {database:Identifier}.{table:Identifier})
)
