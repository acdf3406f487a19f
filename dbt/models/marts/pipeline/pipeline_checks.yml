models:
  - name: pipeline_checks
    description: One row per dataset, check and outcome among the lake's files.
    data_tests:
      - unique_together:
          arguments:
            columns: [dataset, "`check`", is_passed]
    columns:
      - name: dataset
        description: The dataset.
      - name: check
        description: The check's name.
      - name: is_passed
        description: False if the check could not be made. A file that fails one is never stored.
      - name: files
        description: Files with this outcome.
      - name: blocks
        description: Blocks that they cover.
