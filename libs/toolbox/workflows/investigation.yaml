description: Find out why something happened in a domain's data.
steps:
  - title: Confirm what happened, and when
    guidance: Measure it with the agreed metric, against an earlier period and as a series. Load the skill that fits, such as explaining-a-change. If it didn't happen, report that.
  - title: Rule out a fault in the data
    guidance: Look for missing days, a late load and empty values.
  - title: Find where it is concentrated
    guidance: Break it down by each likely dimension in one turn, then look inside the leading group.
  - title: Test the explanations
    guidance: For each, work out what else would be true, and check that. Documents, code and other domains may know of an event.
  - title: Write the report
