"""A real S3-compatible store on loopback: SeaweedFS, which `make test` unpacks."""

import json
from contextlib import suppress
from pathlib import Path

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.lab.processes import LoggedProcess, free_port, wait_until

WEED = Path(__file__).parents[2] / ".cache/seaweedfs/bin/weed"
BUCKET, KEY_ID, SECRET_KEY = "calls", "test-key-id", "test-secret-key"


class ObjectStore(LoggedProcess):
    """After `kill` and `start`, it has the same port and the same objects."""

    def __init__(self, folder):
        assert WEED.exists(), "run: scripts/unpack-seaweedfs.sh .cache/seaweedfs"
        ports = {
            f"{part}.{kind}": free_port()
            for part in ("master", "volume", "filer", "s3")
            for kind in ("port", "port.grpc")
        }
        self.url = f"http://127.0.0.1:{ports['s3.port']}"
        keys = {"accessKey": KEY_ID, "secretKey": SECRET_KEY}
        identity = {"name": "test", "credentials": [keys], "actions": ["Admin"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = ports | {
            "dir": ".",
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.peers": "none",  # no election to wait for
            "master.volumeSizeLimitMB": 16,
            "volume.max": 32,
            "volume.minFreeSpace": 0,
            "filer.localSocket": "filer.sock",
            "s3": "true",
            "s3.config": "s3.json",
            "s3.localSocket": "s3.sock",
            "s3.port.iceberg": 0,
        }
        self._client = boto3.Session(KEY_ID, SECRET_KEY, region_name="us-east-1").client(
            "s3",
            endpoint_url=self.url,
            config=Config(retries={"total_max_attempts": 1}, proxies={}, defaults_mode="standard"),
        )
        flags = [f"-{name}={value}" for name, value in options.items()]
        super().__init__([WEED, f"-logdir={folder}", "server", *flags], folder)

    @property
    def settings(self):
        """The configuration's [records.s3] table."""
        keys = {"access_key_id": KEY_ID, "secret_access_key": SECRET_KEY}
        return {"bucket": BUCKET, "endpoint_url": self.url} | keys

    def wait_until_ready(self):
        def takes_uploads():
            assert self.running, self.log
            with suppress(BotoCoreError, ClientError):
                self._client.create_bucket(Bucket=BUCKET)
            with suppress(BotoCoreError, ClientError):
                return self._client.put_object(Bucket=BUCKET, Key="probe", Body=b"probe")

        wait_until(takes_uploads, lambda: self.log)

    def objects(self, prefix):
        listing = self._client.list_objects_v2(Bucket=BUCKET, Prefix=prefix).get("Contents", [])
        return {
            each["Key"]: self._client.get_object(Bucket=BUCKET, Key=each["Key"])["Body"].read()
            for each in listing
        }
