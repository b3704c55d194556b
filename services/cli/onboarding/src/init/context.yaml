format: 1
# The zone in which "yesterday" and "last month" are read, when the asker names none.
timezone: UTC
week_start: monday
