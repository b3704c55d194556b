description: The shards and replicas of each cluster that the server is configured with.
group: cluster
parameters:
  cluster: {type: string}
  limit: {type: integer, default: 100, min: 1, max: 500}
sql: |
  SELECT
    cluster,
    shard_num,
    replica_num,
    host_name,
    port,
    estimated_recovery_time AS recovery_seconds, -- if has estimated_recovery_time
    errors_count,
    is_local
  FROM system.clusters
  WHERE true
    AND cluster = {cluster:String} -- if given
  ORDER BY cluster, shard_num, replica_num
  LIMIT {limit:UInt32}
phrases:
  - list|show|which clusters [configured|defined]
  - clusters configured|configuration|defined|topology|layout|nodes|members|hosts
  - shards [and|replicas]
  - topology
