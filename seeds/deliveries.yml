seeds:
  - name: delivery_holidays
    description: One row per day on which a source with the setting `expect` is due no file.
    config:
      # All text, so that a slip is a finding that names its line, and fails no build.
      column_types:
        holiday: varchar
        source: varchar
        note: varchar
    columns:
      - name: holiday
        description: The date in the source's time zone, as 2026-12-25.
      - name: source
        description: The source's name. Empty means every source.
      - name: note
        description: Any remark, such as the holiday's name.
