SELECT name AS disk, free_space, total_space
FROM system.disks
-- Object storage reports no bound as the largest number.
WHERE total_space > 0 AND total_space < bitShiftLeft(toUInt64(1), 62)
ORDER BY name
