name: field-guide
description: A field guide to the walking trails of one valley.
tasks:
  - path: 01-survey
  - path: 02-maps
    depends_on: [01-survey]
  - path: 03-descriptions
    depends_on: [01-survey]
  - path: 04-guide
    depends_on: [02-maps, 03-descriptions]
