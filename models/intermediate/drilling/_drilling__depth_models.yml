# From logs by time and daily reports to metres made, in the order in which they are built. Each
# curve is cut into stretches wherever a reading cannot follow from the one before. The stretches
# that fit the drilling give the depth of the hole.
models:
  - name: int_drilling__readings
    description: One row per hole depth, bit depth or rate of penetration at a possible time.
    columns:
      - name: reading
        description: In metres, or metres an hour.
      - name: is_blank
        description: 1 for a reading of zero or less, unless it is the start of a new hole.
  - name: int_drilling__depth_spans
    description: One row per part of a stretch with no step over a joint, in one hour and one file.
    columns:
      - name: stretch_number
        description: Shared by a curve's readings for as long as each can follow from the last.
      - name: deepened_at
        description: The last time that a reading was deeper than the one before it in the stretch.
  - name: int_drilling__judged_spans
    description: >
      One row per span that no known depth refutes. A stretch is trusted if it lasts an hour and
      moves by over a joint, or passes through a known depth.
    columns:
      - name: fault
        description: spike if it is too deep to fit the trusted stretches, dip if too shallow.
  - name: int_drilling__reported_depths
    description: One row per daily report that gives the hole's depth or the distance drilled.
    columns:
      - name: measured_at
        description: The middle of its period, UTC.
  - name: int_drilling__believed_spans
    description: One row per span that says how deep the hole is, per reported depth and known depth.
    columns:
      - name: curve_deepest_m
        description: The greatest depth of its curve in its hour.
  - name: int_drilling__first_bottoms
    description: One row per wellbore, with the first depth that is known to be the bottom.
  - name: int_drilling__progress
    description: One row per believed span, with the new hole that it adds.
    columns:
      - name: metres_made
        description: Null before the wellbore's first bottom.
      - name: fault
        description: >
          no_bottom if it goes deeper before then, fall if the hour's deepest hole depth is above
          the bottom, jump if some of its gain came too fast to count, catch-up if that gain can
          have been drilled since the depth last moved, or null.
  - name: int_drilling__depth_faults
    description: One row per reading or span whose fault the user should hear of.
  - name: int_drilling__depth__findings
    description: >
      One row per file and fault in its depths or rates. The kinds are depths_left_out and
      rates_left_out. The readings stay in fct_log_values.

unit_tests:
  - name: stretch_that_shows_no_drilling_must_fit_between_those_that_do
    model: int_drilling__judged_spans
    given:
      - {input: ref('stg_drilling__known_depths'), rows: []}
      - input: ref('int_drilling__depth_spans')
        format: csv
        rows: |
          log_key,series_in_log,meaning,stretch_number,first_at,last_at,shallowest_m,deepest_m
          a,1,hole_depth,1,2024-03-01 00:00:00,2024-03-01 02:00:00,100,130
          a,1,hole_depth,2,2024-03-01 02:01:00,2024-03-01 08:00:00,9999,9999
          a,1,hole_depth,3,2024-03-01 08:01:00,2024-03-01 08:02:00,160,161
          a,1,hole_depth,4,2024-03-01 08:03:00,2024-03-01 09:00:00,12,12
          a,1,hole_depth,5,2024-03-01 09:01:00,2024-03-01 12:00:00,180,220
          a,1,hole_depth,6,2024-03-01 12:01:00,2024-03-01 12:01:00,250,250
    expect:
      rows:
        - {stretch_number: 1, fault: null}
        - {stretch_number: 2, fault: spike}
        - {stretch_number: 3, fault: null}
        - {stretch_number: 4, fault: dip}
        - {stretch_number: 5, fault: null}
        - {stretch_number: 6, fault: spike}

  - name: gain_counts_from_the_first_bottom_and_at_a_possible_speed
    model: int_drilling__progress
    given:
      - input: ref('int_drilling__first_bottoms')
        rows:
          - {wellbore_key: w, measured_at: "2024-03-01 01:00:00", depth_m: 100}
      - input: ref('int_drilling__believed_spans')
        format: csv
        rows: |
          wellbore_key,span_hour,first_at,last_at,first_m,deepest_m
          w,2024-03-01 00:00:00,2024-03-01 00:00:00,2024-03-01 00:50:00,70,90
          w,2024-03-01 01:00:00,2024-03-01 01:00:00,2024-03-01 01:50:00,100,130
          w,2024-03-01 03:00:00,2024-03-01 03:00:00,2024-03-01 03:50:00,150,170
          w,2024-03-01 04:00:00,2024-03-01 04:00:00,2024-03-01 04:50:00,900,925
          w,2024-03-02 05:00:00,2024-03-02 05:00:00,2024-03-02 05:50:00,600,940
    expect:
      rows:
        - {deepest_m: 90, metres_made: null, fault: no_bottom}
        - {deepest_m: 130, metres_made: 30, fault: null}
        - {deepest_m: 170, metres_made: 40, fault: null}
        - {deepest_m: 925, metres_made: 25, fault: jump}
        - {deepest_m: 940, metres_made: 15, fault: null}
