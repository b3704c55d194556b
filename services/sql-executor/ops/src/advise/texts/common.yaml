unavailable:
  level: unavailable
  finding: "Not checked: {reason}"
