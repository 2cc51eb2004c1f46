models:
  - name: stg_drilling__mentions
    description: One row per set of uids and names that any file, withdrawn or not, gives a wellbore.
  - name: stg_drilling__stated_aliases
    description: One row per wellbore of the seed drilling_wellbore_aliases, without case or padding.
  - name: stg_drilling__aliases
    description: >
      One row per wellbore of that seed, or that a file gives by a name which another gives with a
      uid. It has those uids while only one wellbore fits, and the ledger position at which that
      last may have changed.
  - name: stg_drilling__version_2_wells
    description: One row per well of version 2 that is exactly one well of version 1.
  - name: stg_drilling__version_2_aliases
    description: One row per wellbore of version 2 that is exactly one wellbore of version 1.
  - name: stg_drilling__known_depths
    description: One row per depth of the seed drilling_known_depths, with null for what is unreadable.
  - name: stg_drilling__wells
    description: One row per well header in a loaded file, in metres.
  - name: stg_drilling__wellbores
    description: One row per wellbore header in a loaded file, in metres.
  - name: stg_drilling__trajectories
    description: One row per trajectory in a loaded file.
  - name: stg_drilling__stations
    description: One row per survey station in a loaded file, in metres and degrees.
  - name: stg_drilling__log_curves
    description: One row per curve in a loaded file, with its log and pass.
  - name: stg_drilling__log_values
    description: One row per value of a curve in a loaded file.
  - name: stg_drilling__changes
    description: One row per log and ledger position at which one of its files last changed.
  - name: stg_drilling__units
    description: One row per unit and quantity of the seed, without case or padding.
  - name: stg_drilling__mnemonics
    description: One row per mnemonic of the seed, without case or padding.
  - name: stg_drilling__lost_time
    description: One row per activity code of the seed, without case or padding.
  - name: stg_drilling__objects
    description: One row per object in a loaded file, but for headers, trajectories and logs.
  - name: stg_drilling__fields
    description: One row per field of those objects, with its number or time if it is one.
  - name: stg_drilling__measure_units
    description: One row per loaded file, quantity and unit of its headers and stations.
