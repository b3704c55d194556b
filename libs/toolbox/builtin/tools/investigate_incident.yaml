description: The likely causes of a symptom, ranked, each with its evidence and a next step.
group: health
core: true
parameters:
  lastHours: {type: number, unit: hours, default: 1, min: 0.01, max: 720}
  symptom:
    type: string
    description: What was noticed, such as slow, errors, inserts, memory, disk, replicas or logins.
phrases:
  - why slow|slower|sluggish [so|queries|everything|database|things|running|now|currently] => symptom=slow
  - causing|cause slowness|slowdown [root|now] => symptom=slow
  - investigate|diagnose slowness|slowdown => symptom=slow
  - slowing down [queries|database|now] => symptom=slow
  - why inserts slow|failing|fail|rejected|delayed [so|now] => symptom=inserts
  - why queries failing|fail [now] => symptom=errors
  - why memory high [so|usage|use|now] => symptom=memory
  - investigate|diagnose|troubleshoot [incident|outage|current]
  - root cause [find|analysis|incident|outage]
  - incident investigation [run|start]
  - everything|cluster|server|things|clickhouse feels|feel|seems|felt slow => symptom=slow
  - why cpu high|spiking|maxed|pegged => symptom=slow
  - what using|eating|hogging|consuming memory => symptom=memory
words: right
says:
  - some: "The first finding is: {cause}."
