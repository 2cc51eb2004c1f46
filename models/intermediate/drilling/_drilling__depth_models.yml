# From logs by time to metres made, in the order in which they are built.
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
  - name: int_drilling__depth_conflicts
    description: One row per pair of a curve's stretches that cannot both be true.
    columns:
      - name: is_leap
        description: 1 if the curve reached the deep one too fast, or came straight back from it.
      - name: shows_drilling
        description: 1 if the deep one lasts an hour and moves by over a joint.
      - name: is_disputed
        description: 1 if the conflict is a reason to think the deep one a spike.
  - name: int_drilling__spikes
    description: One row per stretch at a depth that the hole never had.
  - name: int_drilling__levels
    description: One row per span, with its curve's pace.
    columns:
      - name: pace
        description: In metres a second.
      - name: level_number
        description: Shared by a curve's spans for as long as it moves on at that pace.
  - name: int_drilling__judged_spans
    description: One row per span, with why it is not believed.
    columns:
      - name: fault
        description: spike if it is too deep, start if it does not fit the first drilling, or null.
  - name: int_drilling__progress
    description: One row per span that is believed, with the new hole that it adds.
    columns:
      - name: is_jump
        description: 1 if some of its gain came too fast to count as metres made.
      - name: is_fall
        description: 1 if the hour's deepest hole depth is above the bottom of the hole.
      - name: gain_m
        description: How far it goes beyond the bottom, at any speed.
  - name: int_drilling__new_hole
    description: One row per span that is believed, with its metres made once trips are left out.
    columns:
      - name: fault
        description: trip, jump, fall or null.
  - name: int_drilling__days
    description: One row per wellbore and UTC day, with that day's own depth and penetration rate.
  - name: int_drilling__depth__findings
    description: One row per file and reason why depths or rates of it were left out.

unit_tests:
  - name: stretch_is_a_spike_if_more_readings_contradict_it_unless_it_was_drilled_to
    model: int_drilling__spikes
    given:
      - input: ref('int_drilling__depth_conflicts')
        format: csv
        rows: |
          log_key,series_in_log,deep_stretch,shallow_stretch,deep_readings,shallow_readings,is_leap,shows_drilling,is_disputed
          spike,1,2,1,3,50,1,0,1
          drop-out,1,3,2,50,3,1,0,1
          new level,1,2,1,30,50,1,0,0
          plugged back,1,1,2,30,50,0,1,1
          wrong start,1,1,2,3,50,0,0,1
    expect:
      rows:
        - {log_key: spike, stretch_number: 2}
        - {log_key: wrong start, stretch_number: 1}

  - name: gain_counts_only_at_a_speed_that_a_rig_drills
    model: int_drilling__progress
    given:
      - input: ref('int_drilling__judged_spans')
        format: csv
        rows: |
          wellbore_key,log_key,series_in_log,fault,meaning,first_at,last_at,first_m,deepest_m
          w,a,1,,hole_depth,2024-03-01 01:00:00,2024-03-01 01:50:00,100,130
          w,a,1,spike,hole_depth,2024-03-01 02:00:00,2024-03-01 02:00:00,9999,9999
          w,a,1,,hole_depth,2024-03-01 03:00:00,2024-03-01 03:50:00,150,170
          w,a,1,,hole_depth,2024-03-01 04:00:00,2024-03-01 04:50:00,900,925
          w,a,2,,bit_depth,2024-03-01 05:00:00,2024-03-01 05:50:00,930,950
          w,a,2,,bit_depth,2024-03-02 05:00:00,2024-03-02 05:50:00,600,940
    expect:
      rows:
        - {deepest_m: 130, metres_made: 30, is_jump: 0}
        - {deepest_m: 170, metres_made: 40, is_jump: 0}
        - {deepest_m: 925, metres_made: 25, is_jump: 1}
        - {deepest_m: 940, metres_made: 15, is_jump: 0}
