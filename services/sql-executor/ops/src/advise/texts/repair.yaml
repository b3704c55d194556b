replaced:
  level: repaired
  finding: "{problem}"
  advice: "Write {new} instead."
grouped:
  level: repaired
  finding: It is neither aggregated nor grouped by.
  advice: Add it to GROUP BY. If it was meant to be summed or counted, do that instead.
moved_to_having:
  level: repaired
  finding: An aggregate can't be in WHERE.
  advice: Put the condition in HAVING.
unrepaired:
  level: error
  finding: "{problem}"
  advice: No safe repair is known. Check the names and types with the table's definition.
valid:
  level: info
  finding: The server accepts the statement as it is. It was not run.
corrected:
  level: repaired
  finding: The server accepts this corrected statement. It was not run, so check that it means what was intended.
unchecked:
  level: unavailable
  finding: The statement parses, but the server could not analyse it.
still_wrong:
  level: error
  finding: The server doesn't accept the statement.
