models:
  - name: int_racecar__readings
    description: >
      One row per reading of a sensor, numbered within its file and time. Of copies, the latest load
      wins.

  - name: int_racecar__sensors
    description: >
      One row per outing and sensor, with its span of time, its rate and the channels that it has.
      This is where readings with no folder are split into outings.

  - name: int_racecar__judged
    description: >
      One row per reading, with its outing, its seconds since the start and why it is dropped, if it
      is.

  - name: int_racecar__steps
    description: >
      One row per GPS reading with a real position, as a step from the position before it.

  - name: int_racecar__start_lines
    description: >
      One row per outing with a position. Its line is that of the nearest circuit, or else its first
      position.

  - name: int_racecar__steps_from_line
    description: >
      One row per step that is no mere repeat of a position, in metres east and north of the start
      line's middle.

  - name: int_racecar__crossings
    description: One row per step on which the car crosses its start line forwards, or rests on it.

  - name: int_racecar__laps
    description: >
      One row per whole lap, with its two ends in seconds and metres since the outing began.
