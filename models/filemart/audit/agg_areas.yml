models:
  - name: agg_areas
    description: One row per area of this project that has a board, with its headline figures.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [area]}}
    columns:
      - name: area
        data_type: varchar
        description: The area, by the name of its board.
      - name: amount
        data_type: bigint
        description: How much it holds.
      - name: unit
        data_type: varchar
        description: What the amount counts, in the plural.
      - name: figure_name
        data_type: varchar
        description: What its figure is.
      - name: figure
        data_type: double
        description: The one number that says most about it.
