# For context repos that use the pre-commit framework. `plumbline` must be on the PATH.
- id: plumbline-context-check
  name: plumbline context check
  entry: plumbline context check
  language: system
  pass_filenames: false
  always_run: true
