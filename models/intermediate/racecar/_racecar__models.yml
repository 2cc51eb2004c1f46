models:
  - name: int_racecar__readings
    description: >
      One row per reading of a sensor, numbered within its file and time. Of copies, the latest load
      wins.
    columns:
      - name: outing_group
        description: Its folder or, without one, the run of hours that holds its outing.
      - name: readings_at_time
        description: The most readings that any file of its sensor has at its time.

  - name: int_racecar__sensors
    description: >
      One row per outing and sensor, with its span of time, its rate and the channels that it has.
      This is where readings with no folder are split into outings.
    columns:
      - name: has_fractions
        description: 0 if all its times are whole seconds.
      - name: most_at_one_time
        description: Its rate, in readings a second, if its times are whole seconds.

  - name: int_racecar__judged
    description: >
      One row per reading, with its outing, its seconds since the start and why it is dropped, if it
      is.

  - name: int_racecar__positions
    description: One row per GPS reading whose position the car can have been at, in order.

  - name: int_racecar__steps
    description: One row per such position, as a step from the one before it.
    columns:
      - name: from_seconds
        description: When the car left the position before, in seconds since the outing began.
      - name: travelled_m
        description: Metres from the outing's first position to this one.
      - name: is_end
        description: 1 for the outing's first and last step.

  - name: int_racecar__start_lines
    description: >
      One row per outing with a position. Its line is that of the nearest circuit, or else its first
      position.

  - name: int_racecar__steps_from_line
    description: >
      One row per step that is no mere repeat of a position, in metres east and north of the start
      line's middle.
    columns:
      - name: from_line_m
        description: The step's least distance from the line's middle, in metres.

  - name: int_racecar__crossings
    description: One row per step on which the car crosses its start line forwards, or rests on it.
    columns:
      - name: steps_away
        description: Steps so far that were well clear of the line. Crossings of one pass share it.

  - name: int_racecar__laps
    description: >
      One row per whole lap, with its two ends in seconds and metres since the outing began.
