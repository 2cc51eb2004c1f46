"""Files in the shapes that plants and Azure produce, each with the readings that it must give.

A reading is (device, metric, minute after 10:00 UTC on 5 May 2025, value).
"""

import base64
import gzip
import io
import json
from datetime import datetime

import pyarrow as pa
from devices.reading import avro
from pyarrow import parquet

DATED = "hub/0/2025/05/05/10"
MOTORS = [("m-1", 0, 40.5), ("m-2", 0, 70.0), ("m-1", 1, 41.5), ("m-2", 1, 71.0)]


def at(minute):
    return f"2025-05-05T10:{minute:02}:00Z"


def lines(records):
    return "".join(json.dumps(each) + "\n" for each in records)


def motors(metric):
    return [(device, metric, minute, value) for device, minute, value in MOTORS]


def captured(events):
    """Event Hubs Capture, of (sender or None, minute, body)."""
    properties = {"type": "map", "values": ["long", "double", "string", "bytes"]}
    fields = {"SequenceNumber": "long", "Offset": "string", "EnqueuedTimeUtc": "string"}
    fields |= {"SystemProperties": properties, "Properties": properties, "Body": ["null", "bytes"]}
    return avro(
        fields,
        [
            {
                "SequenceNumber": number,
                "Offset": str(512 * number),
                "EnqueuedTimeUtc": f"5/5/2025 10:{minute:02}:00 AM",
                "SystemProperties": {"iothub-connection-device-id": sender} if sender else {},
                "Properties": {"retries": 2, "raw": b"\xff"},
                "Body": body if isinstance(body, bytes | None) else json.dumps(body).encode(),
            }
            for number, (sender, minute, body) in enumerate(events)
        ],
    )


def routed(sender, minute, body):
    """A message as IoT Hub routes it to storage in JSON."""
    system = {"connectionDeviceId": sender, "connectionDeviceGenerationId": "638800000000000007"}
    system["enqueuedTime"] = at(minute)
    return {"EnqueuedTimeUtc": at(minute), "SystemProperties": system, "Body": body}


def analysed(device, minute, value):
    """A row of Stream Analytics' `select *`."""
    row = {"heat": value, "EventProcessedUtcTime": at(minute + 5), "PartitionId": 3}
    return row | {"EventEnqueuedUtcTime": at(minute), "IoTHub": {"ConnectionDeviceId": device}}


def _parquet(rows):
    content = io.BytesIO()
    times = [each | {"EventEnqueuedUtcTime": datetime(2025, 5, 5, 10, m)} for each, m in rows]
    parquet.write_table(pa.Table.from_pylist(times), content)
    return content.getvalue()


def _whole(device, minute, value):
    return {"deviceId": device, "timestamp": at(minute), "heat": value}


def _encoded(body):
    return base64.b64encode(json.dumps(body).encode()).decode()


def _uplink(minute, counter, value):
    radio = {"rx_metadata": [{"timestamp": counter, "time": at(30), "rssi": -90}]}
    message = {"f_cnt": 8, "decoded_payload": {"wet": value}, "settings": {"timestamp": counter}}
    ids = {"end_device_ids": {"device_id": "bed-1"}}
    return ids | {"received_at": at(minute), "uplink_message": message | radio}


_WHOLE = [_whole(*each) for each in MOTORS]
_TOA5 = '"TOA5","Hill","CR300","77","CR300.Std.10","CPU:a.CR300","5","Min"\n'

CASES = {
    f"capture_sender/plant/{DATED}/00.avro": (
        captured((d, 9, {"timestamp": at(m), "heat": v}) for d, m, v in MOTORS),
        motors("Body.heat"),
    ),
    f"capture_enqueued/plant/{DATED}/00.avro": (
        captured((d, m, {"heat": v}) for d, m, v in MOTORS),
        motors("Body.heat"),
    ),
    "capture_packed/00.avro": (
        captured(
            [
                (None, 9, gzip.compress(json.dumps(_WHOLE[0]).encode())),
                (None, 9, lines(_WHOLE[1:3]).replace("\n", "\r\n").encode()),
                ("gateway", 9, _WHOLE[3:]),
                (None, 9, None),
                (None, 9, b"\x02\xfe"),
            ]
        ),
        motors("Body.heat"),
    ),
    f"hub_sender/{DATED}/00.json": (
        lines(routed(d, 9, {"timestamp": at(m), "heat": v}) for d, m, v in MOTORS),
        motors("Body.heat"),
    ),
    f"hub_enqueued/{DATED}/00.json": (
        lines(routed(d, m, {"heat": v}) for d, m, v in MOTORS),
        motors("Body.heat"),
    ),
    "hub_components/00.json": (
        lines(
            routed("m-1", m, {"heat": m})
            | {"SystemProperties": {"connectionDeviceId": "m-1", "dt-subject": f"c{m}"}}
            for m in (0, 1)
        ),
        [("m-1", f"c{m}.Body.heat", m, m) for m in (0, 1)],
    ),
    "hub_base64/00.json": (
        lines(routed("gateway", 9, _encoded(each)) for each in _WHOLE),
        motors("Body.heat"),
    ),
    "analytics/0_a.json": (lines(analysed(*each) for each in MOTORS), motors("heat")),
    "analytics_parquet/0_a.parquet": (
        _parquet((analysed(*each), each[1]) for each in MOTORS),
        motors("heat"),
    ),
    "central/a.json": (
        lines(
            {"messageSource": "telemetry", "deviceId": d, "enqueuedTime": at(9)}
            | {"telemetry": {"heat": v}, "enrichments": {"floor": 2}}
            | {"messageProperties": {"iothub-creation-time-utc": at(m)}}
            for d, m, v in MOTORS
        ),
        motors("telemetry.heat"),
    ),
    "grid/a.json": (
        json.dumps(
            [
                {"topic": "/hub", "eventType": "DeviceTelemetry", "eventTime": at(m)}
                | {"metadataVersion": "1"}
                | {
                    "data": {
                        "body": _encoded({"heat": v}),
                        "systemProperties": {"iothub-connection-device-id": d},
                    }
                }
                for d, m, v in MOTORS
            ]
        ),
        motors("data.body.heat"),
    ),
    "lorawan/up.json": (
        lines([_uplink(0, 1_500_000_000, 31.5), _uplink(1, 3_000_000_000, 32.5)]),
        [("bed-1", "uplink_message.decoded_payload.wet", m, 31.5 + m) for m in (0, 1)],
    ),
    "plain_time/room-1/a.csv": (
        "Time,Temp\n2025-05-05 10:00:00,19.5\n",
        [("room-1", "Temp", 0, 19.5)],
    ),
    "plain_device/a.csv": ("device,time,heat\nm-1,2025-05-05 10:00,7\n", [("m-1", "heat", 0, 7)]),
    "date_and_time/m-1/a.csv": ("Date;Time;bar\n05.05.2025;10:01;1,5\n", [("m-1", "bar", 1, 1.5)]),
    "historian/line-1/a.csv": (
        f"Tag,Timestamp,Value,Status\nFT-1,{at(0)},12.5,Good\nLT-2,{at(0)},0.5,Good\n"
        f"FT-1,{at(1)},13.5,Good\nLT-2,{at(1)},Scan Off,Bad\nFT-1,{at(2)},0,BadNoCommunication\n",
        [("line-1", "FT-1", 0, 12.5), ("line-1", "LT-2", 0, 0.5), ("line-1", "FT-1", 1, 13.5)],
    ),
    "qualities/m-1/a.csv": (
        f"time,Flow,Flow Quality,dust,quality\n{at(0)},0,Bad,80,Bad\n{at(1)},2,Good,9,Good\n",
        [("m-1", "Flow", 1, 2), ("m-1", "dust", 0, 80), ("m-1", "dust", 1, 9)],
    ),
    "with_units/m-1/a.csv": (
        f"time;mains;heat;bay\n{at(0)};230 V;21,5°C;12A\n",
        [("m-1", "mains", 0, 230), ("m-1", "heat", 0, 21.5)],
    ),
    "half_hours/a.csv": (
        "meter_id,Date,10:00,10:30-11:00,24:00,Total\n77,2025-05-05,1,2,4,7\n",
        [("77", "Total", 0, 7)] + [("77", "value", m, v) for m, v in [(0, 1), (30, 2), (840, 4)]],
    ),
    "metric_list/a.json": (
        json.dumps(
            {"device": "m-1", "ts": at(0), "battery": 3.5}
            | {"metrics": [{"name": "rpm", "value": 900}, {"name": "amps", "value": 4}]}
        ),
        [("m-1", "battery", 0, 3.5), ("m-1", "rpm", 0, 900), ("m-1", "amps", 0, 4)],
    ),
    "probes/a.csv": (
        f"device,time,probe,heat\nm-1,{at(0)},in,1\nm-1,{at(0)},out,2\nm-2,{at(0)},in,3\n",
        [("m-1", "in.heat", 0, 1), ("m-1", "out.heat", 0, 2), ("m-2", "heat", 0, 3)],
    ),
    "lists/m-1/a.json": (
        json.dumps({"rpm": [{"ts": at(0), "value": 900}], "amps": [{"ts": at(1), "value": 4}]}),
        [("m-1", "rpm.value", 0, 900), ("m-1", "amps.value", 1, 4)],
    ),
    "columns/m-1/a.json": (
        json.dumps({"time": [at(0), at(1)], "heat": [5, 6]}),
        [("m-1", "heat", 0, 5), ("m-1", "heat", 1, 6)],
    ),
    "mtconnect_log/mill-1/a.txt": (
        f"* protocolVersion: 1\n{at(0)}|X|1.5|mode|UNAVAILABLE|Z|80|load|12\n"
        f"{at(1)}@2.5|load|55|Z|79|\n{at(2)}|tip|1 2 3\n{at(3)}|shake|3|50|0.1 0.2 0.3\n"
        f"{at(4)}|note|77|Oil the ways\n{at(5)}|air|WARNING|12|2|LOW|Leak\n"
        f"{at(6)}|@ASSET@|7|Tool|--multiline--A\n<Tool>|9|9\n--multiline--A\n",
        [
            *[("mill-1", "X", 0, 1.5), ("mill-1", "Z", 0, 80), ("mill-1", "load", 0, 12)],
            *[("mill-1", "load", 1, 55), ("mill-1", "Z", 1, 79)],
        ],
    ),
    "toa5_narrow/hill/a.dat": (
        _TOA5 + '"TIMESTAMP","RECORD","Volts","Wind"\n"TS","RN","V","m/s"\n"","","Min","Avg"\n'
        '"2025-05-04 24:00:00",1,12.5,"NAN"\n"2025-05-05 10:01:00",2,-7999,3\n',
        [("hill", "Volts", -600, 12.5), ("hill", "Wind", 1, 3)],
    ),
    "toa5_wide/hill/a.dat": (
        _TOA5
        + (
            '"TIMESTAMP","RECORD","a","b","c","d","e","f"\n"TS","RN","V","V","V","V","V","V"\n'
            '"2025-05-05 10:00:00",1,0,1,2,3,4,5\n'
        )
        * 2,
        [("hill", name, 0, value) for value, name in enumerate("abcdef")],
    ),
    "row_names/m-1/a.txt": (f'"date","co2"\n"7","{at(0)}",410\n', [("m-1", "co2", 0, 410)]),
    "opc/m-1/a.json": (
        lines([{"NodeId": "s=Fill", "Value": {"Value": 8, "SourceTimestamp": at(0)}}]),
        [("m-1", "s=Fill", 0, 8)],
    ),
    "home_assistant/house/a.csv": (
        f"entity_id,state,last_changed\nsensor.a,1.5,{at(0)}\nsensor.a,unknown,{at(1)}\n",
        [("house", "sensor.a", 0, 1.5)],
    ),
    "mosquitto/house/a.json": (
        lines(
            {"tst": at(m), "topic": topic, "qos": 0, "payloadlen": 9, "payload": payload}
            for m, (topic, payload) in enumerate(
                [("in", '{"t": 1}'), ("out", '{"t": 2}'), ("w", "3")]
            )
        ),
        [("house", "in.payload.t", 0, 1), ("house", "out.payload.t", 1, 2), ("house", "w", 2, 3)],
    ),
    "paged/m-1/a.json": (
        json.dumps({"data": [{"time": at(0), "watts": 5}], "meta": {"per_page": 15, "total": 1}}),
        [("m-1", "watts", 0, 5)],
    ),
    "header/a.xml": (
        f'<log version="1.1" device="m-1" hz="1"><count>1</count><r time="{at(0)}" v="5"/></log>',
        [("m-1", "v", 0, 5)],
    ),
    "signal/m-1/a.csv": (
        f"time,dbm,count\n{at(0)},-99,9998\n{at(1)},-90,9999\n",
        [("m-1", "dbm", 0, -99), ("m-1", "dbm", 1, -90)]
        + [("m-1", "count", m, 9998 + m) for m in (0, 1)],
    ),
    "states/m-1/a.csv": (
        "time,mode,rpm\n" + "".join(f"{at(m)},{'AB'[m // 5]},{m}\n" for m in range(10)),
        [("m-1", "rpm", m, m) for m in range(10)],
    ),
    "camera/a.jsonl": (
        lines({"device": "cam", "time": at(m), "lux": m, "jpeg": "x" * 400_000} for m in (0, 1)),
        [("cam", "lux", 0, 0), ("cam", "lux", 1, 1)],
    ),
}

# Files that do not say enough: what the message asks, the answer to paste, and the readings then.
QUESTIONS = {
    "no_header/a.csv": (
        "m-1,2025-05-05 10:00,95\nm-1,2025-05-05 10:01,96\n",
        "the device is key0",
        [("m-1", "key2", 0, 95), ("m-1", "key2", 1, 96)],
    ),
    "quoted_list/a.csv": (
        f'device,time,bays,wh\nk,{at(0)},"4,6","2,100"\nk,{at(1)},"1,3",870\n',
        "is a point",
        [("k", "wh", 0, 2100), ("k", "wh", 1, 870)],
    ),
    "odd_value/m-1/a.tsv": (
        f"time\tnote\tkwh\n{at(0)}\t1,5\t1.250\n{at(1)}\tok\t1.300\n{at(2)}\tok\t1.350\n",
        "is a point",
        [("m-1", "kwh", 0, 1.25), ("m-1", "kwh", 1, 1.3), ("m-1", "kwh", 2, 1.35)],
    ),
    "unusual_names/a.csv": (
        "Anlage;Zeit;Druck\nK-1;06.05.2025 10:00;1,5\n",
        "the day comes first, and the device is Anlage",
        [("K-1", "Druck", 1440, 1.5)],
    ),
    "two_times/m-1/a.csv": (
        f"timestamp,time,heat\n{at(9)},{at(0)},1\n",
        "the time is time:",
        [("m-1", "heat", 0, 1)],
    ),
    "counter/a.json": (
        lines(
            {"device": "d", "timestamp": 2_900_000_000, "heard": at(m), "wet": m} for m in (0, 1)
        ),
        "the time is heard",
        [("d", "wet", 0, 0), ("d", "wet", 1, 1)],
    ),
    "counter_in_body/a.json": (
        lines([routed("m-1", 0, {"time": 1_200_000_000, "heat": 1})]),
        "the time is EnqueuedTimeUtc",
        [("m-1", "Body.heat", 0, 1)],
    ),
    "time_in_body/a.json": (
        lines([routed("m-1", 9, {"gemessen": at(0), "heat": 1})]),
        "the time is Body.gemessen",
        [("m-1", "Body.heat", 0, 1)],
    ),
    f"dated_folder/{DATED}/00.avro": (
        captured([(None, 0, {"motor": "m-1", "heat": 1})]),
        "the device is Body.motor",
        [("m-1", "Body.heat", 0, 1)],
    ),
    "dated_device/m-1/2025/05/05/a.csv": (
        f"time,heat\n{at(0)},1\n",
        "the folder m-1 is the device",
        [("m-1", "heat", 0, 1)],
    ),
    "unusual_tags/line-1/a.csv": (
        f"time,Messstelle,value\n{at(0)},FT-1,1\n{at(1)},LT-2,2\n",
        "Messstelle says",
        [("line-1", "FT-1", 0, 1), ("line-1", "LT-2", 1, 2)],
    ),
    "unusual_parts/m-1/a.csv": (
        f"time,bearing,heat\n{at(0)},front,1\n{at(0)},rear,2\n",
        "bearing says",
        [("m-1", "front.heat", 0, 1), ("m-1", "rear.heat", 0, 2)],
    ),
    "numbered_parts/m-1/a.csv": (
        "time,cell,volts\n" + "".join(f"{at(m)},{c},3.{c}{m}\n" for m in (0, 1) for c in (1, 2)),
        "cell says",
        [("m-1", f"{c}.volts", m, float(f"3.{c}{m}")) for m in (0, 1) for c in (1, 2)],
    ),
    "pairs/m-1/a.json": (
        json.dumps({"time": at(9), "points": [[at(0), 5], [at(1), 6]]}),
        "each of points is a record, and the time is key0",
        [("m-1", "key1", 0, 5), ("m-1", "key1", 1, 6)],
    ),
    "xml_items/a.xml": (
        f'<a><r device="m-1" time="{at(0)}"><i name="rpm">9</i><i name="amps">4</i></r></a>',
        "each of i is a record",
        [("m-1", "rpm", 0, 9), ("m-1", "amps", 0, 4)],
    ),
    "hobo/attic/a.csv": (
        '\ufeff"Plot Title: attic"\n"#","Date Time, GMT-07:00","RH, %","Stopped"\n'
        "1,05/05/25 03:00:00 AM,44.5,\n2,05/05/25 03:01:00 AM,,Logged\n",
        "the month comes first",
        [("attic", "RH, %", 0, 44.5)],
    ),
    "zone/m-1/a.csv": ("Time (EDT),heat\n2025-05-05 06:00,1\n", "-04:00", [("m-1", "heat", 0, 1)]),
    "zone_in_notes/m-1/a.csv": (
        "Gauge,Pier\nNumber,12\nClock,UTC+2\nLevels\nTaken,metres\n2025-05-05 12:00,1\n",
        "its zone is UTC+2",
        [("m-1", "metres", 0, 1)],
    ),
    "taking_turns/hall/a.csv": (
        "time,shown,heat\n" + "".join(f"{at(m)},{'AB'[m % 2]},{m}\n" for m in range(8)),
        "shown is the device",
        [("AB"[m % 2], "heat", m, m) for m in range(8)],
    ),
    "one_after_another/hall/a.csv": (
        "time,shown,heat\n" + "".join(f"{at(m)},{'AB'[m % 2]},{m}\n" for m in map(int, "02461357")),
        "shown is the device",
        [("AB"[m % 2], "heat", m, m) for m in range(8)],
    ),
    "latin_xml/m-1/a.xml": (
        f'<a unit="°C"><r time="{at(0)}" heat="1"/></a>'.encode("cp1252"),
        "Windows-1252",
        [("m-1", "heat", 0, 1)],
    ),
    "serial_days/m-1/a.csv": ("time,heat\n45782.5,1\n", "excel", [("m-1", "heat", 120, 1)]),
    "calendar/m-1/a.csv": (
        "year,month,day,hour,heat\n2025,5,5,10,1\n",
        "year+month+day+hour",
        [("m-1", "heat", 0, 1)],
    ),
    "day_of_year/m-1/a.csv": (
        "Year,DOY,Clock,heat\n2025,125,130,1\n2025,125,1000,2\n",
        "Year+DOY+Clock",
        [("m-1", "heat", -510, 1), ("m-1", "heat", 0, 2)],
    ),
    "wide_notes/m-1/a.csv": (
        "Source,City,State,Height,Version\nX,-,-,20,3\nYear,Month,Day,Hour,heat\n2025,5,5,10,1\n",
        "Year+Month+Day+Hour",
        [("m-1", "heat", 0, 1)],
    ),
    "aligned/m-1/a.txt": (
        "20250505 1000    9.5\n20250505 1001   10.5\n",
        "key1+key2",
        [("m-1", "key3", 0, 9.5), ("m-1", "key3", 1, 10.5)],
    ),
    "quarter_hours/m-1/a.csv": (
        "Giorno;10:00-10:15;10:15-10:30\n05/05/2025;0,5;1,5\n",
        "Giorno+time",
        [("m-1", "value", 0, 0.5), ("m-1", "value", 15, 1.5)],
    ),
    "from_and_until/m-1/a.csv": (
        "From,At,Until,To,kwh\n2025-05-05,09:00,2025-05-05,10:00,1\n",
        "Until+To",
        [("m-1", "kwh", 0, 1)],
    ),
    "inverter/m-1/a.csv": (
        f",Sunny,Sunny\n,Yield,Power\n,Counter,Analog\nDD.MM.YYYY,[Wh],[W]\n{at(0)},7,2\n",
        "the time is key0",
        [("m-1", "Yield", 0, 7), ("m-1", "Power", 0, 2)],
    ),
    "no_answer/m-1/a.csv": (
        f"time,co2\n{at(0)},-9.99E+2\n{at(1)},410\n{at(2)},-9999\n",
        "-999 stands for no value",
        [("m-1", "co2", 1, 410)],
    ),
    "exporting/m-1/a.csv": (
        f"time,watts\n{at(0)},-6999\n{at(1)},-7010\n",
        "-6999 was measured",
        [("m-1", "watts", 0, -6999), ("m-1", "watts", 1, -7010)],
    ),
    "wincc/line-1/a.csv": (
        f"VarName;TimeString;VarValue;Validity\nT;{at(0)};1,5;1,0\nT;{at(1)};0;0\n$RT_OFF$;{at(2)};0;2\n",
        "only Validity 1",
        [("line-1", "T", 0, 1.5)],
    ),
    "subscribed/house/a.log": (
        "".join(f'{topic} {{"Time":"{at(0)}","t":{len(topic)}}}\n' for topic in ("in", "out")),
        "an MQTT topic",
        [("house", "in.payload.t", 0, 2), ("house", "out.payload.t", 0, 3)],
    ),
    "adapter/mill-1/a.txt": (
        f"{at(0)}|X|1.5\n{at(1)}|Z|2\n",
        "MTConnect",
        [("mill-1", "X", 0, 1.5), ("mill-1", "Z", 1, 2)],
    ),
    "words/m-1/a.log": (
        "2025-05-05 10:00:00 INFO rpm=900 amps=4\n",
        "a time and then words",
        [("m-1", "rpm", 0, 900), ("m-1", "amps", 0, 4)],
    ),
}

# With `kiln,haet` and `kiln,bar` in seeds/device_metrics.csv.
FINDINGS = {
    "kiln/a.csv": f"device,time,heat,bar\nk-1,{at(0)},900,2\n",
    "future/m-1/a.csv": f"time,heat\n{at(0)},1\n2099-01-01T00:00:00Z,2\n1970-01-01T00:00:09Z,3\n",
    "twice/m-1/a.csv": f"time,heat\n{at(0)},1\n{at(0)},2\n{at(1)},3\n{at(1)},3\n",
    "words_only/m-1/a.csv": f"time,heat\n{at(0)},warm\n",
    "two_units/m-1/a.csv": f"time,power\n{at(0)},900 W\n{at(1)},1.2 kW\n",
    "garbled/m-1/a.csv": f"time,heat\n{at(0)},1\n{at(1)},2.5-\n{at(2)},off\n",
    "half_timed/m-1/a.json": lines([{"time": at(0), "heat": 1}, {"heat": 2}]),
    "one_probe_left/m-1/a.csv": f"time,probe,heat\n{at(0)},a,1\n{at(0)},b,2\n2025-05-06,a,3\n",
    "other_probe/m-1/a.csv": f"time,probe,heat\n{at(0)},a,1\n2025-05-06,b,3\n",
    "half_named/m-1/a.json": lines(
        [{"time": at(0), "name": "heat", "value": 1}, {"time": at(1), "value": 2}]
    ),
    "zeros/a.csv": f"device,time,heat\n007,{at(0)},1\n8,{at(0)},1\n",
    "zeros/resaved.csv": f"device,time,heat\n7,{at(0)},1\n",
    "switched_off/m-1/a.csv": f"time,heat\n{at(0)},UNAVAILABLE\n",
    "still_open/0_a.json": json.dumps(_WHOLE)[:-1],
    f"quiet/{DATED}/00.avro": captured([]),
}
