description: The days until each disk is full, from 30 days of growth. It says when history is too short.
group: insight
phrases:
  - when disk|storage fill|full [will|up|be|going]
  - when run out disk|space|storage [will|disk|space|going]
  - long|days until|till|before disk|storage fill|full [how|many|up|left]
  - long|days until|till|before run out disk|space|storage [how|many|disk|space]
  - forecast capacity|disk|storage [disk|storage|space|usage|growth]
  - capacity planning|plan
  - forecast disk|storage fill|full [when|will|up|be]
  - how many days disk|storage|space left|remaining [disk|space]
  - run|running out disk|space|storage when|soon|long|days|weeks [how|will|disk|space]
  - long disk|storage|space last [how|will|disk|space]
  - disk|storage|space forecast|projection|runway [growth|capacity]
  - capacity forecast|left|outlook
  - disks fill|filling when|soon|fast|quickly [how|up]
words: biggest largest current growth rate pace ingest days months weeks free
says:
  - some: "The disk {disk} would be full in {days_until_full} days."
  - some: "The forecast for the disk {disk} is: {status}."
