"""Reading the settings, which makes no client and contacts nothing."""

import pytest

from filemart.lake.storage.blob_settings import blob_settings
from loaders.errors import UsageError

SAS = {"AZURE_STORAGE_SAS_TOKEN": "?sv=1&sig=hunter2"}


@pytest.mark.parametrize(
    ("address", "prefix", "account"),
    [
        ("az://lake", "", "named"),
        ("az://lake/", "", "named"),
        (" abfs://lake//a b/c/ ", "a b/c/", "named"),
        ("abfss://lake@inside.dfs.core.windows.net/a", "a/", "inside"),
    ],
)
def test_each_form_of_address(address, prefix, account):
    settings = blob_settings({"FILEMART_STORAGE": address, "AZURE_STORAGE_ACCOUNT": "named", **SAS})
    assert (settings.container, settings.prefix) == ("lake", prefix)
    assert settings.endpoint == f"https://{account}.blob.core.windows.net"
    assert not settings.entra_id
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"AZURE_STORAGE_ACCOUNT": "named"}, "no credentials"),
        ({"AZURE_STORAGE_CONNECTION_STRING": " ", "AZURE_STORAGE_SAS_TOKEN": ""}, "no credentials"),
        (SAS, "No storage account"),
        ({"FILEMART_AZURE_AUTH": "no"}, "must be entra"),
        ({"FILEMART_STORAGE": "az://lake/a?sv=1&sig=hunter2"}, "holds a SAS token"),
        ({"FILEMART_STORAGE": "s3://hunter2"}, "must be az://"),
        ({"FILEMART_STORAGE": "az://lake/../other"}, "must be az://"),
        ({"FILEMART_STORAGE": "/data/lake"}, "set FILEMART_HOME instead"),
    ],
)
def test_an_unusable_setting_is_refused_without_being_quoted(settings, expected):
    with pytest.raises(UsageError, match=expected) as refusal:
        blob_settings({"FILEMART_STORAGE": "az://lake", **settings})
    assert "hunter2" not in str(refusal.value)
