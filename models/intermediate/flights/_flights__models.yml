models:
  - name: int_flights__rows
    description: One row per line of a possible date, with the delays that its other columns imply.
  - name: int_flights__file_dates
    description: One row per file and date, with whether flights can have had that date.
  - name: int_flights__repeats
    description: One row per flight that stands more than once at one scheduled time.
  - name: int_flights__shared_dates
    description: One row per file and date that another file covers too, with how to compare it.
  - name: int_flights__keyed
    description: One row per line on a shared date, with the keys by which it is matched.
  - name: int_flights__contests
    description: >
      One row per shared date, file and airport or flight number that files compete for, with why
      the file does not count there. Files of airport ids and of codes, or of origins and of
      destinations, compete for a flight number that scheduled times cannot match. Files of marketing
      and of reporting carriers, or with no carrier or number, compete at each airport. Files that
      differ in both ways compete for the date. The most rows win, then the later file.
  - name: int_flights__counted
    description: One row per line on a shared date that is not set aside.
  - name: int_flights__twins
    description: One row per line on a shared date whose key stands twice in some file.
  - name: int_flights__twin_pairs
    description: One row per such line, with which of the twins it is.
  - name: int_flights__merged
    description: One row per flight on a shared date.
  - name: int_flights__judged
    description: >
      One row per flight, merged or not, with whether it was on time or late. In some years BTS
      leaves a delay empty when a completed flight kept its scheduled time, and it is 0 here.
  - name: int_flights__timed
    description: >
      One row per flight, with its clock times as timestamps. An actual time is the scheduled one
      plus the signed delay, else the reported clock's. Arrival falls on the day nearest to departure
      plus elapsed time. 2400 ends the day, and a schedule of 0000 to 0000 was not reported.
  - name: int_flights__route_months
    description: >
      One row per month, carrier, route as the files name it, and whether the causes' shares of a
      late flight are known. Its measures can be added up.
  - name: int_flights__airports
    description: One row per way in which an origin or a destination was named.
  - name: int_flights__labelled
    description: The monthly rows of routes, with a carrier and airports that are never null.
  - name: int_flights__findings
    description: >
      One row per file and cause that deserves a look: rows_set_aside, impossible_date (before
      October 1987, or over a day after the file came), repeated_flight, unsure_twin and
      unnamed_carrier.
  - name: int_flights__reload__findings
    description: One row per file that was read before some column was declared, as needs_reload.
  - name: int_flights__summary
    description: This area's one row of agg_areas.
