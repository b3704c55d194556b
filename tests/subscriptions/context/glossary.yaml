terms:
  - term: engagement rate
    definition: Some teams mean the share of emails opened, others the share clicked.
    means: [open_rate, click_rate]
  - term: fiscal year
    synonyms: [financial year]
    definition: February to January. Q1 is February to April.
