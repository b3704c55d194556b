description: Each disk's size and free space.
group: health
ranked_by: used_percent
sql: |
  SELECT
    name AS disk,
    toString(type) AS kind,
    formatReadableSize(total_space) AS size,
    formatReadableSize(free_space) AS free,
    round(100 * (total_space - free_space) / nullIf(total_space, 0), 1) AS used_percent,
    total_space AS total_bytes,
    free_space AS free_bytes,
    is_broken, -- if has is_broken
    is_read_only, -- if has is_read_only
    path
  FROM system.disks
  ORDER BY used_percent DESC, disk
phrases:
  - disks [how|usage|use|space|free|left|available|remaining|used|utilization|utilisation|status|capacity]
  - how much disk [space|free|left|available|remaining|used|using|use]
  - how much space|storage free|left|available|remaining
  - how full disks
  - disks full
  - free|available|remaining space|storage
  - storage usage
  - low disk|storage [running|space]
  - disks percent|percentage [full|used]
  - how much room|headroom disks
  - disk full|space|free|usage|capacity
  - space|storage left|free|remaining
words: total remain percent percentage low per each host out room
says:
  - some: "The fullest disk is {disk}, which is {used_percent}% used."
