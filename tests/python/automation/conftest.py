import os

# Dagster is no dependency, not even of the tests.
collect_ignore = [] if os.environ.get("FILEMART_TEST_DAGSTER") else ["test_dagster.py"]
