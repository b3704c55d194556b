SELECT toUInt8(
    (SELECT abs(sum(toFloat64({total:Identifier}))) FROM {target_database:Identifier}.{target:Identifier})
    > (SELECT sum(abs(toFloat64({column:Identifier}))) FROM {database:Identifier}.{table:Identifier}) * 1.000001
)
