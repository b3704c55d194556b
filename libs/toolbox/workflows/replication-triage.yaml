description: Find why a replica is read-only, lagging or stuck.
skills: [replication-guide]
steps:
  - title: Find the affected tables and replicas
    guidance: Each host reports only its own replicas. With no replicated table, say so and stop.
    tools: [get_replication_status, get_clusters]
  - title: Check Keeper
    guidance: Every table read-only at once points to Keeper or the network. One table points to its own metadata or parts.
    tools: [get_zookeeper_info, get_errors]
  - title: Read the queue
    guidance: Start with the oldest entry and its exception. A postponed entry is waiting, not failing.
    tools: [get_replication_queue, get_distributed_ddl_queue]
  - title: Look for a local cause
    guidance: A full disk, a failing mutation or broken parts stall one replica while the others are well.
    tools: [get_disk_usage, get_mutations, get_detached_parts, compare_hosts]
  - title: Report the cause and the safest fix
    guidance: Say whether data is at risk, and which replica has the full copy, before you suggest any statement.
    tools: [record_finding]
