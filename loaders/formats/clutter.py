"""Tell the files that tools keep beside people's data. They are never read."""

from collections.abc import Sequence

# Names are compared in lower case. An underscore alone marks nothing, since people use it too.
_STARTS = (".", "~$")
_FOLDERS = {"__macosx", "$recycle.bin", "system volume information", "lost+found"}
_FILES = {"thumbs.db", "desktop.ini"}

# Hadoop, Spark, Hive and Databricks keep uncommitted output and their marks under these names.
_JOB_FOLDERS = {"_temporary", "__magic", "_spark_metadata", "_impala_insert_staging"}
_JOB_FOLDER_STARTS = ("_tmp.", "_task_tmp.", "__magic_job-")
_JOB_FILES = {"_success", "_metadata", "_common_metadata"}
_JOB_FILE_STARTS = ("_started_", "_committed_")
_JOB_FILE_ENDINGS = ("_$folder$", "._copying_")

_UNFINISHED_ENDINGS = (".part", ".partial", ".filepart", ".tmp", ".crdownload", ".download")


def is_clutter(steps: Sequence[str]) -> bool:
    """Whether a path, given as its folders and its name, is a tool's own or an unfinished copy."""
    return is_tools_own(steps) or steps[-1].lower().endswith(_UNFINISHED_ENDINGS)


def is_tools_own(steps: Sequence[str]) -> bool:
    name = steps[-1].lower()
    return (
        any(map(is_tools_folder, steps))
        or name in _FILES
        or name in _JOB_FILES
        or name.startswith(_JOB_FILE_STARTS)
        or name.endswith(_JOB_FILE_ENDINGS)
    )


def is_tools_folder(name: str) -> bool:
    name = name.lower()
    return name in _FOLDERS or name in _JOB_FOLDERS or name.startswith(_STARTS + _JOB_FOLDER_STARTS)
