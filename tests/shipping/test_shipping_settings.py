import pytest

from bridge import tomlfile
from bridge.errors import ConfigError
from bridge.records.calls.shipping.settings import ShippingSettings

KEYS = 'access_key_id = "hunter2", secret_access_key = "hunter2"'
URL = 'url = "https://example.com/hunter2"'


def load(folder, text):
    (folder / "records.toml").write_text(text)
    return tomlfile.load(folder / "records.toml", ShippingSettings)


def test_secrets_are_not_shown(tmp_path):
    text = f's3 = {{bucket = "b", {KEYS}}}\notlp = {{{URL}, headers.Key = "hunter2"}}'
    settings = load(tmp_path, text)
    assert settings.otlp.revealed_headers() == {"Key": "hunter2"}
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('s3 = {bucket = "s3://b"}', "s3.bucket: expected a bucket's name"),
        ('s3 = {bucket = "b", prefix = "../up"}', "s3.prefix: expected a folder"),
        ('s3 = {bucket = "b", endpoint_url = "hunter2:9000"}', "s3.endpoint_url: expected a URL"),
        ('s3 = {bucket = "b", secret_access_key = "hunter2"}', "expected both access_key_id"),
        (f's3 = {{bucket = "b", {KEYS}, instance_role = true}}', "either this or keys"),
        (f'otlp = {{{URL}, headers = "Key: hunter2"}}', "otlp.headers: expected a table"),
        (f'otlp = {{{URL}, headers.Key = "hunter2\\n"}}', "Key: expected ASCII"),
        (f'webhook = {{{URL}, headers.content-type = "a"}}', "which Turnbridge sets"),
    ],
)
def test_a_mistake_is_explained_without_the_secret(tmp_path, text, complaint):
    with pytest.raises(ConfigError, match=complaint) as raised:
        load(tmp_path, text)
    assert "hunter2" not in str(raised.value)
