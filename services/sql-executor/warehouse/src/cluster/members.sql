-- The members come in the order in which clusterAllReplicas numbers them.
SELECT cluster, arrayStringConcat(members, '\n')
FROM (
    SELECT cluster, max(is_local) AS is_member, arrayDistinct(arrayMap(
        member -> member.3,
        arraySort(groupArray((shard_num, replica_num, concat(host_name, ':', toString(port)))))
    )) AS members
    FROM system.clusters
    GROUP BY cluster
)
WHERE if({wanted:String} = '', is_member = 1, cluster = {wanted:String})
ORDER BY length(members) DESC, cluster
LIMIT 1
