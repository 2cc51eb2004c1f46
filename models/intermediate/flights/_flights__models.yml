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
      the file does not count there.
  - name: int_flights__counted
    description: One row per line on a shared date that is not set aside.
  - name: int_flights__twins
    description: One row per line on a shared date whose key stands twice in some file.
  - name: int_flights__twin_pairs
    description: One row per such line, with which of the twins it is.
  - name: int_flights__merged
    description: One row per flight on a shared date.
  - name: int_flights__distinct
    description: One row per flight, merged or not, with 0 for a delay that BTS left empty.
  - name: int_flights__timed
    description: One row per flight, with its clock times as timestamps.
  - name: int_flights__judged
    description: One row per flight, with whether it was on time or late.
  - name: int_flights__days
    description: One row per date that has flights.
  - name: int_flights__route_months
    description: >
      One row per month, carrier, route as the files name it, and whether the causes' shares of a
      late flight are known. Its measures can be added up.
  - name: int_flights__airports
    description: One row per way in which an origin or a destination was named.
  - name: int_flights__labelled
    description: The monthly rows of routes, with a carrier and airports that are never null.
  - name: int_flights__year_changes
    description: The ledger positions at which a year's routes may have changed.
  - name: int_flights__findings
    description: One row per file and cause that deserves a look.
  - name: int_flights__reload__findings
    description: One row per file that was read before some column was declared.
