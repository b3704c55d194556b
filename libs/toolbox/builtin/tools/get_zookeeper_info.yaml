description: The server's Keeper or ZooKeeper sessions, its counters, and the nodes under a path.
group: cluster
parameters:
  path: {type: string, default: /}
phrases:
  - zookeeper|keeper|zk [info|information|status|state|connection|connected|session|health|healthy|ok|up|how]
  - keeper [connection|session|status]
words: reachable alive look do okay fine expired session node connected lost each
