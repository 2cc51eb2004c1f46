sources:
  - name: drilling
    description: >
      WITSML files. A column's aliases are paths below its object's element, in any case, and the
      first that is present is read.
    loader: loaders.areas.drilling
    schema: raw
    tables:
      - name: wells
        identifier: drilling_wells
        description: One row per well header in a file.
        config:
          meta:
            needs:
              - {what: uid or name, columns: [well_uid]}
        columns:
          - name: read_id
            data_type: varchar
            description: '{{ doc("read_id") }}'
          - name: line_number
            data_type: bigint
            description: '{{ doc("line_number") }}'
          - name: record_number
            data_type: integer
            description: Its place among its kind in the file, from 1.
          - name: well_uid
            data_type: varchar
            description: Identifier of the well; its name if it has none.
            config: {meta: {aliases: ["@uid", "@uuid", name, Citation/Title]}}
          - name: well_name
            data_type: varchar
            description: Name of the well.
            config: {meta: {aliases: [name, Citation/Title]}}
          - name: field_name
            data_type: varchar
            description: Field that the well is in.
            config: {meta: {aliases: [field]}}
          - name: country
            data_type: varchar
            description: Country that the well is in.
            config: {meta: {aliases: [country]}}
          - name: operator_name
            data_type: varchar
            description: Company that operates the well.
            config: {meta: {aliases: [operator]}}
          - name: api_number
            data_type: varchar
            description: American Petroleum Institute number.
            config: {meta: {aliases: [numAPI]}}
          - name: well_status
            data_type: varchar
            description: Status, such as drilling or producing.
            config: {meta: {aliases: [statusWell]}}
          - name: well_purpose
            data_type: varchar
            description: Purpose, such as exploration.
            config: {meta: {aliases: [purposeWell]}}
          - name: time_zone
            data_type: varchar
            description: Offset of local time from UTC, such as -06:00.
            config: {meta: {aliases: [timeZone]}}
          - name: spudded_at
            data_type: timestamp
            description: When drilling began, UTC.
            config: {meta: {aliases: [dTimSpud]}}
          - name: water_depth
            data_type: double
            description: Depth of the water, in water_depth_unit.
            config: {meta: {aliases: [waterDepth]}}
          - name: water_depth_unit
            data_type: varchar
            description: Unit of water_depth, as the file spells it.
            config: {meta: {aliases: [waterDepth/@uom]}}

      - name: wellbores
        identifier: drilling_wellbores
        description: One row per wellbore header in a file.
        config:
          meta:
            needs:
              - {what: uid or name, columns: [wellbore_uid]}
        columns:
          - name: read_id
            data_type: varchar
            description: '{{ doc("read_id") }}'
          - name: line_number
            data_type: bigint
            description: '{{ doc("line_number") }}'
          - name: record_number
            data_type: integer
            description: Its place among its kind in the file, from 1.
          - name: witsml_version
            data_type: varchar
            description: Version of WITSML that the file follows.
          - name: well_uid
            data_type: varchar
            description: Identifier of its well; the well's name if it gives none.
            config: {meta: {aliases: ["@uidWell", Well/Uuid, nameWell]}}
          - name: well_name
            data_type: varchar
            description: Name of its well.
            config: {meta: {aliases: [nameWell, Well/Title]}}
          - name: wellbore_uid
            data_type: varchar
            description: Identifier of the wellbore; its name if it has none.
            config: {meta: {aliases: ["@uid", "@uuid", name, Citation/Title]}}
          - name: wellbore_name
            data_type: varchar
            description: Name of the wellbore.
            config: {meta: {aliases: [name, Citation/Title]}}
          - name: parent_wellbore_uid
            data_type: varchar
            description: Identifier of the wellbore that this one branches from.
            config: {meta: {aliases: [parentWellbore/@uidRef, ParentWellbore/Uuid]}}
          - name: wellbore_status
            data_type: varchar
            description: Status, such as drilling or plugged and abandoned.
            config: {meta: {aliases: [statusWellbore]}}
          - name: wellbore_purpose
            data_type: varchar
            description: Purpose, such as exploration.
            config: {meta: {aliases: [purposeWellbore]}}
          - name: wellbore_type
            data_type: varchar
            description: Type, such as initial or sidetrack.
            config: {meta: {aliases: [typeWellbore]}}
          - name: wellbore_shape
            data_type: varchar
            description: Shape, such as vertical or horizontal.
            config: {meta: {aliases: [shape]}}
          - name: kicked_off_at
            data_type: timestamp
            description: When the wellbore was kicked off, UTC.
            config: {meta: {aliases: [dTimKickoff]}}
          - name: md
            data_type: double
            description: Measured depth of the hole, in md_unit.
            config: {meta: {aliases: [md, mdCurrent]}}
          - name: md_unit
            data_type: varchar
            description: Unit of md, as the file spells it.
            config: {meta: {aliases: [md/@uom, mdCurrent/@uom]}}
          - name: tvd
            data_type: double
            description: True vertical depth of the hole, in tvd_unit.
            config: {meta: {aliases: [tvd, tvdCurrent]}}
          - name: tvd_unit
            data_type: varchar
            description: Unit of tvd, as the file spells it.
            config: {meta: {aliases: [tvd/@uom, tvdCurrent/@uom]}}
          - name: planned_md
            data_type: double
            description: Planned measured depth, in planned_md_unit.
            config: {meta: {aliases: [mdPlanned]}}
          - name: planned_md_unit
            data_type: varchar
            description: Unit of planned_md, as the file spells it.
            config: {meta: {aliases: [mdPlanned/@uom]}}

      - name: trajectories
        identifier: drilling_trajectories
        description: One row per trajectory in a file.
        config:
          meta:
            needs:
              - {what: uid or name, columns: [trajectory_uid]}
              - {what: wellbore, columns: [wellbore_uid]}
        columns:
          - name: read_id
            data_type: varchar
            description: '{{ doc("read_id") }}'
          - name: line_number
            data_type: bigint
            description: '{{ doc("line_number") }}'
          - name: trajectory_number
            data_type: integer
            description: Its place among the file's trajectories, from 1.
          - name: well_uid
            data_type: varchar
            description: Identifier of its well; the well's name if it gives none.
            config: {meta: {aliases: ["@uidWell", Well/Uuid, nameWell]}}
          - name: well_name
            data_type: varchar
            description: Name of its well.
            config: {meta: {aliases: [nameWell, Well/Title]}}
          - name: wellbore_uid
            data_type: varchar
            description: Identifier of its wellbore; the wellbore's name if it gives none.
            config: {meta: {aliases: ["@uidWellbore", Wellbore/Uuid, nameWellbore]}}
          - name: wellbore_name
            data_type: varchar
            description: Name of its wellbore.
            config: {meta: {aliases: [nameWellbore, Wellbore/Title]}}
          - name: trajectory_uid
            data_type: varchar
            description: Identifier of the trajectory; its name if it has none.
            config: {meta: {aliases: ["@uid", "@uuid", name, Citation/Title]}}
          - name: trajectory_name
            data_type: varchar
            description: Name of the trajectory.
            config: {meta: {aliases: [name, Citation/Title]}}
          - name: service_company
            data_type: varchar
            description: Contractor that supplied it.
            config: {meta: {aliases: [serviceCompany]}}
          - name: azimuth_reference
            data_type: varchar
            description: The north that azimuths are measured from.
            config: {meta: {aliases: [aziRef]}}
          - name: item_state
            data_type: varchar
            description: Whether it is actual, a plan or a model.
            config: {meta: {aliases: [commonData/itemState, ExistenceKind]}}

      - name: stations
        identifier: drilling_stations
        description: One row per survey station of a trajectory in a file.
        config:
          meta:
            needs:
              - {what: measured depth, columns: [md]}
        columns:
          - name: read_id
            data_type: varchar
            description: '{{ doc("read_id") }}'
          - name: line_number
            data_type: bigint
            description: '{{ doc("line_number") }}'
          - name: trajectory_number
            data_type: integer
            description: The trajectory in the same file that it belongs to.
          - name: record_number
            data_type: integer
            description: Its place among that trajectory's stations, from 1.
          - name: station_uid
            data_type: varchar
            description: Identifier of the station.
            config: {meta: {aliases: ["@uid"]}}
          - name: station_type
            data_type: varchar
            description: Type, such as magnetic MWD or tie in point.
            config: {meta: {aliases: [typeTrajStation]}}
          - name: station_status
            data_type: varchar
            description: Status, such as position or rejected.
            config: {meta: {aliases: [statusTrajStation]}}
          - name: surveyed_at
            data_type: timestamp
            description: When it was measured, UTC.
            config: {meta: {aliases: [dTimStn]}}
          - name: md
            data_type: double
            description: Measured depth, in md_unit.
            config: {meta: {aliases: [md]}}
          - name: md_unit
            data_type: varchar
            description: Unit of md, as the file spells it.
            config: {meta: {aliases: [md/@uom]}}
          - name: tvd
            data_type: double
            description: True vertical depth, in tvd_unit.
            config: {meta: {aliases: [tvd]}}
          - name: tvd_unit
            data_type: varchar
            description: Unit of tvd, as the file spells it.
            config: {meta: {aliases: [tvd/@uom]}}
          - name: inclination
            data_type: double
            description: Angle from the vertical, in inclination_unit.
            config: {meta: {aliases: [incl]}}
          - name: inclination_unit
            data_type: varchar
            description: Unit of inclination, as the file spells it.
            config: {meta: {aliases: [incl/@uom]}}
          - name: azimuth
            data_type: double
            description: Angle clockwise from north, in azimuth_unit.
            config: {meta: {aliases: [azi]}}
          - name: azimuth_unit
            data_type: varchar
            description: Unit of azimuth, as the file spells it.
            config: {meta: {aliases: [azi/@uom]}}
          - name: north
            data_type: double
            description: Offset to the north, in north_unit.
            config: {meta: {aliases: [dispNs]}}
          - name: north_unit
            data_type: varchar
            description: Unit of north, as the file spells it.
            config: {meta: {aliases: [dispNs/@uom]}}
          - name: east
            data_type: double
            description: Offset to the east, in east_unit.
            config: {meta: {aliases: [dispEw]}}
          - name: east_unit
            data_type: varchar
            description: Unit of east, as the file spells it.
            config: {meta: {aliases: [dispEw/@uom]}}

      - name: log_curves
        identifier: drilling_log_curves
        description: >
          One row per curve in each layout of data rows in a file, the index curve aside. The path
          index/ stands for the index curve's logCurveInfo, and unitList overrides a curve's unit.
        config:
          meta:
            needs:
              - {what: uid or name, columns: [log_uid]}
              - {what: wellbore, columns: [wellbore_uid]}
        columns:
          - name: read_id
            data_type: varchar
            description: '{{ doc("read_id") }}'
          - name: line_number
            data_type: bigint
            description: '{{ doc("line_number") }}'
          - name: curve_number
            data_type: integer
            description: Identifies the curve within its file.
          - name: well_uid
            data_type: varchar
            description: Identifier of its well; the well's name if it gives none.
            config: {meta: {aliases: ["@uidWell", nameWell]}}
          - name: well_name
            data_type: varchar
            description: Name of its well.
            config: {meta: {aliases: [nameWell]}}
          - name: wellbore_uid
            data_type: varchar
            description: Identifier of its wellbore; the wellbore's name if it gives none.
            config: {meta: {aliases: ["@uidWellbore", nameWellbore]}}
          - name: wellbore_name
            data_type: varchar
            description: Name of its wellbore.
            config: {meta: {aliases: [nameWellbore]}}
          - name: log_type
            data_type: varchar
            description: The kind of object, log or wellLog.
          - name: log_uid
            data_type: varchar
            description: Identifier of the log; its name if it has none.
            config: {meta: {aliases: ["@uid", name]}}
          - name: log_name
            data_type: varchar
            description: Name of the log.
            config: {meta: {aliases: [name]}}
          - name: service_company
            data_type: varchar
            description: Contractor that supplied it.
            config: {meta: {aliases: [serviceCompany]}}
          - name: block_uid
            data_type: varchar
            description: Identifier of the block of a wellLog.
            config: {meta: {aliases: [blockInfo/@uid]}}
          - name: log_pass
            data_type: varchar
            description: The pass that the block of a wellLog belongs to.
            config: {meta: {aliases: [blockInfo/pass]}}
          - name: index_type
            data_type: varchar
            description: What the index is, such as measured depth or date time.
            config: {meta: {aliases: [indexType]}}
          - name: index_unit
            data_type: varchar
            description: Unit of the index, as the file spells it.
            config: {meta: {aliases: [index/unit, index/minIndex/@uom, startIndex/@uom, minIndex/@uom]}}
          - name: mnemonic
            data_type: varchar
            description: Name of the curve.
            config: {meta: {aliases: [logCurveInfo/mnemonic]}}
          - name: occurrence
            data_type: integer
            description: 1, or 2 for the log's second curve of this mnemonic, and so on.
          - name: unit
            data_type: varchar
            description: Unit of the curve's values, as the file spells it.
            config: {meta: {aliases: [logCurveInfo/unit]}}
          - name: curve_description
            data_type: varchar
            description: What the curve measures.
            config: {meta: {aliases: [logCurveInfo/curveDescription]}}

      - name: log_values
        identifier: drilling_log_values
        description: One row per cell of a data row that has a value, the index aside.
        columns:
          - name: read_id
            data_type: varchar
            description: '{{ doc("read_id") }}'
          - name: line_number
            data_type: bigint
            description: Number of its data row within the file, from 1.
          - name: curve_number
            data_type: integer
            description: The curve in the same file that it belongs to.
          - name: index_value
            data_type: double
            description: The row's index in the curve's index_unit; null in a log by time.
          - name: measured_at
            data_type: timestamp
            description: The row's index in a log by time, UTC.
          - name: log_value
            data_type: double
            description: The value in the curve's unit, if it is a number.
          - name: log_text
            data_type: varchar
            description: The value if it is text or an array.
