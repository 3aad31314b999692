label: Workshop database
driver: sqlite
config:
  filename: workshop.db
