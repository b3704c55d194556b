-- A part that a mutation has rewritten has its number at the end of its name. This needs no right on `system`.
SELECT max(toUInt64OrZero(splitByChar('_', part_name)[5]))
FROM mergeTreeIndex({database:String}, {table:String})
