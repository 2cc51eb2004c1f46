# From logs by time and daily reports to metres made, in the order in which they are built. Each
# curve is cut into stretches wherever a reading cannot follow from the one before. Stretches that
# cannot both be true are put to a vote, and what is left gives the depth of the hole.
models:
  - name: int_drilling__readings
    description: One row per hole depth, bit depth or rate of penetration at a possible time.
    columns:
      - name: reading
        description: In metres, or metres an hour.
      - name: is_blank
        description: 1 for a reading of zero or less, unless it is the start of a new hole.
  - name: int_drilling__paces
    description: One row per depth curve that is read often enough to show how fast it drills.
    columns:
      - name: pace_m_per_h
        description: Its fastest step that is no more than three times the step before.
  - name: int_drilling__depth_spans
    description: One row per part of a stretch with no step over a joint, in one hour and one file.
    columns:
      - name: stretch_number
        description: Shared by a curve's readings for as long as each can follow from the last.
      - name: pace_m_per_h
        description: The curve's pace, or else the fastest that its kind of depth can change.
      - name: deepened_at
        description: The last time that a reading was deeper than the one before it in the stretch.
  - name: int_drilling__stretches
    description: One row per run of a curve's readings in which each can follow from the last.
    columns:
      - name: is_peak
        description: 1 for a single hole depth from which the curve comes straight back.
      - name: shows_drilling
        description: 1 if it lasts an hour and moves by over a joint.
  - name: int_drilling__depth_conflicts
    description: One row per pair of a curve's stretches that cannot both be true.
    columns:
      - name: is_leap
        description: 1 if the curve reached the deep one too fast, or came straight back from it.
      - name: doubts_deep
        description: 1 if the deep one can be left out for losing to the shallow one.
      - name: doubts_shallow
        description: 1 if the shallow one can be left out for losing to the deep one.
  - name: int_drilling__outvoted_stretches
    description: One row per stretch that is too deep (a spike) or too shallow (a dip).
  - name: int_drilling__judged_spans
    description: One row per span, with why it is not believed.
    columns:
      - name: fault
        description: spike, dip, noise, refuted (by a known depth) or null.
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
          the bottom, jump if some of its gain came too fast to count, catch-up if that gain fits
          the curve's pace since it last moved, or null.
  - name: int_drilling__depth_faults
    description: One row per reading or span whose fault the user should hear of.
  - name: int_drilling__depth__findings
    description: >
      One row per file and fault in its depths or rates. The kinds are depths_left_out and
      rates_left_out. The readings stay in fct_log_values.

unit_tests:
  - name: outvoted_stretch_is_left_out_unless_it_was_drilled_to
    model: int_drilling__outvoted_stretches
    given:
      - input: ref('int_drilling__depth_conflicts')
        format: csv
        rows: |
          log_key,series_in_log,deep_stretch,shallow_stretch,deep_votes,shallow_votes,is_leap,deep_shows_drilling,doubts_deep,doubts_shallow
          spike,1,2,1,3,50,1,0,1,1
          drop-out,1,3,2,50,3,1,0,1,1
          new level,1,2,1,30,50,1,1,0,0
          plugged back,1,1,2,30,50,0,1,1,0
          wrong start,1,1,2,3,50,0,0,1,1
    expect:
      rows:
        - {log_key: spike, stretch_number: 2, fault: spike}
        - {log_key: drop-out, stretch_number: 2, fault: dip}
        - {log_key: wrong start, stretch_number: 1, fault: spike}

  - name: report_with_no_depth_does_not_hide_a_spike
    model: int_drilling__reported_depths
    given:
      - {input: ref('stg_drilling__known_depths'), rows: []}
      - input: ref('int_drilling__reports')
        format: csv
        rows: |
          wellbore_key,load_id,period_started_at,period_seconds,report_md_m,drilled_m
          w,1,2024-03-01 00:00:00,86400,1000,
          w,2,2024-03-02 00:00:00,86400,11000,
          w,3,2024-03-03 00:00:00,86400,,100
          w,4,2024-03-04 00:00:00,86400,1300,
    expect:
      rows:
        - {load_id: 1, is_spike: 0}
        - {load_id: 2, is_spike: 1}
        - {load_id: 3, is_spike: 0}
        - {load_id: 4, is_spike: 0}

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
