description: Memory, CPU, disks and background work, as they are now.
group: health
phrases:
  - resources [system|usage|use|utilization|utilisation]
  - memory|ram|cpu usage|use|utilization|utilisation|pressure|load|consumption [system]
  - cpu and memory|ram [usage|use|utilization|utilisation]
  - how much memory|ram|cpu used|using|use|free|left|available
  - free|available memory|ram
  - load average
  - how memory|ram|cpu looking|doing
  - how busy cpu
  - memory|ram and cpu
  - memory|cpu free|left|available|high|pressure|headroom|maxed|busy|limit
  - how cpu|memory
  - cpu|memory now|currently
words: busy doing per each host
says:
  - some: "These are the memory, CPU, disks and background work as they are now."
