description: What is wrong on the server, gravest first, each with its evidence and a next step.
group: queries
core: true
parameters:
  lastHours: {type: number, unit: hours, default: 1, min: 0.01, max: 720}
phrases:
  - issues|problems|trouble [spot|find|detect|known|right|now|current|currently]
  - wrong|broken [anything|something|going|went|right|now]
  - needs attention [anything]
  - anything worry|worried|worrying|concerning|alarming|attention|fire
  - red flags
words: should
says:
  - some: "The gravest finding is: {issue}."
