# In the order in which they are built: from records to readings, steps, passes of a line, and laps.
models:
  - name: int_racecar__files
    description: One row per file and outing group, with what is needed to number its records.
    columns:
      - name: outing_group
        description: Its folder or, without one, the run of hours that holds its outing.
      - name: usual_time
        description: For a file in a folder, the first time of its busiest hour.
      - name: overlaps_another
        description: 1 if another file of its sensor covers some of its time.
      - name: readings_before
        description: How many readings of its first second are in a file that starts earlier.

  - name: int_racecar__records
    description: >
      One row per record of a sensor that counts, numbered within its file and time before any is
      dropped. For one sensor, time and number the latest load wins.
    columns:
      - name: readings_at_time
        description: How many readings its sensor has at its time.
      - name: clock_fault
        description: >
          stray if it is in a folder and its time was a week from its file's busiest hour, so that
          it has no time. future if its time is over a day after the file came.

  - name: int_racecar__sensors
    description: >
      One row per outing and sensor, with its span of time, its rate and the channels that it has.
      This is where readings with no folder are split into outings.
    columns:
      - name: has_fractions
        description: 0 if all its times are whole seconds.
      - name: has_values
        description: 0 if it has no speed, revs or temperature in the whole outing.
      - name: most_at_one_time
        description: Its rate, in readings a second, if its times are whole seconds.

  - name: int_racecar__readings
    description: >
      One row per record, with its outing, its seconds since the start and why it is dropped, if it
      is.

  - name: int_racecar__steps
    description: >
      One row per position that the car can have been at, as a step from the one before. That leaves
      out 0, 0 and lone fixes far off the track.
    columns:
      - name: interval_seconds
        description: Seconds since the reading before.
      - name: step_seconds
        description: Seconds since the car left the position before.
      - name: travelled_m
        description: Metres from the outing's first position to this one.
      - name: is_end
        description: 1 for the outing's first and last step.
      - name: is_move
        description: 0 for a mere repeat of a position between fixes. move_number counts the rest.
      - name: is_break
        description: 1 if the log has no fix for over 30 s, or for over 5 s at under 1 m/s.
      - name: is_bad_fix
        description: >
          1 for a step further than any car could go, or a break with the car moving on both sides.
          bad_fixes counts them so far.
      - name: rested_seconds
        description: Seconds that the car has stood so far.

  - name: int_racecar__receivers
    description: >
      One row per outing with two positions, with its GPS's median interval and the unit of speed
      that fits the distances.

  - name: int_racecar__lines
    description: >
      One row per outing and start line to try. They are the nearest circuit's, and lines 30 m
      wide along the car's own path.
    columns:
      - name: line_id
        description: 0 for the circuit's line, and otherwise the step that it stands on.
      - name: search_m
        description: How far from the line a step may be and still matter, in metres.

  - name: int_racecar__approaches
    description: One row per line and move near it, measured along and across the car's direction there.
    columns:
      - name: past_m
        description: Metres past the line at the step's end, as from_past_m is at its start.
      - name: aside_m
        description: Metres right of the line's middle at its end, as from_aside_m is at its start.
      - name: reach_m
        description: How far the line reaches to each side, in metres.
      - name: is_at_line
        description: 0 once the car is well clear of the line.

  - name: int_racecar__passes
    description: >
      One row per line and time that the car comes by, with its arrival and departure. Standing on
      the line is in no lap, and nor is a break in the log.
    columns:
      - name: arrived_seconds
        description: Null, as left_seconds may be, if it fell in a break and over 2 s from a fix.
      - name: is_in_gap
        description: 1 if the car drove across the line between fixes over 5 s apart.

  - name: int_racecar__laps
    description: >
      One row per whole lap, with its ends in seconds and metres since the outing began, and any
      reason not to trust it that its length, fixes or stops show. The track's length is the median
      lap of all the lines tried. The start line is the circuit's. With none, a log that starts at
      speed keeps its first position, unless that loses most laps. Otherwise the line with the most
      laps of the track's length wins, then the one with the most valid laps, then the first that is
      passed at speed.
    columns:
      - name: is_once_round
        description: 1 if the lap is from 4% shorter than the track to 10% longer.

  - name: int_racecar__lap_minutes
    description: One row per lap and minute of its outing that it touches.

  - name: int_racecar__marks
    description: One row per lap and 300th of its length, with when and where the car got there.
    columns:
      - name: east
        description: Metres east of the start line's middle, as north is metres north of it.
      - name: mark_seconds
        description: Seconds since the mark before, or since the line.
      - name: step_seconds
        description: Seconds between the fixes on either side.

  - name: int_racecar__detours
    description: One row per lap with no other fault, with how it departs from such laps' median path.
    columns:
      - name: leaves_track
        description: >
          1 if it misses a place on that path by more than is allowed. That is 15 m or, if it is
          more, ten times the outing's mean miss. Fixes that are far apart add to it.
      - name: pit_lane_seconds
        description: >
          Seconds at under half the usual speed, and over a third of that allowance from the path.

  - name: int_racecar__peaks
    description: >
      One row per lap, with the peaks of each sensor that read throughout: it had started, had not
      stopped, and had no gap of over 5 s beyond its usual interval.

  - name: int_racecar__near_readings
    description: >
      One row per GPS reading that is the nearest to a reading of the engine or brake with no equal
      time, with their values.

  - name: int_racecar__lap__findings
    description: >
      One row per outing with no whole lap (no_laps), with laps that are not valid (laps_not_valid)
      or with laps that a break in its log cuts short (laps_not_timed), and per circuit that was
      added to the seed and times no outing (circuit_not_used).

  - name: int_racecar__sensor__findings
    description: >
      One row per outing and sensor that needs a look. With sensor_not_joined, its readings that
      join are under a tenth of its own and of the GPS's. With sensor_incomplete, it is silent
      during a lap, or stops over 10 s before another sensor, as a file that was cut short does.

  - name: int_racecar__file__findings
    description: >
      One row per outing, file and fault. With impossible_clock, times are a week from the rest,
      over a day after the file came, or dated in only some of a sensor's files. With time_reused, a
      time comes back later with other values. With readings_set_aside, over 5% of the file is
      dropped, or skipped by timing.

  - name: int_racecar__summary
    description: This area's one row of agg_areas.
