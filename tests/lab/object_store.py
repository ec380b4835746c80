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
_PARTS = ("master", "volume", "filer", "s3")


class ObjectStore(LoggedProcess):
    """After `kill` and `start`, it has the same port and the same objects.

    For 15 s after each start, it stalls every upload but its very first.
    """

    def __init__(self, folder):
        assert WEED.exists(), "run: scripts/unpack-seaweedfs.sh .cache/seaweedfs"
        ports = {f"{part}.{kind}": free_port() for part in _PARTS for kind in ("port", "port.grpc")}
        self.url = f"http://127.0.0.1:{ports['s3.port']}"
        self._sockets = [  # no option moves these
            Path(f"/tmp/seaweedfs-{part}-grpc-{ports[f'{part}.port.grpc']}.sock") for part in _PARTS
        ]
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

    def kill(self):
        super().kill()
        for file in self._sockets:
            file.unlink(missing_ok=True)

    @property
    def settings(self):
        """The configuration's [records.s3] table."""
        keys = {"access_key_id": KEY_ID, "secret_access_key": SECRET_KEY}
        return {"bucket": BUCKET, "endpoint_url": self.url} | keys

    def create_bucket(self):
        def made_bucket():
            assert self.running, self.log
            with suppress(BotoCoreError, ClientError):
                return self._client.create_bucket(Bucket=BUCKET)

        wait_until(made_bucket, lambda: self.log)

    def objects(self, prefix):
        listing = self._client.list_objects_v2(Bucket=BUCKET, Prefix=prefix).get("Contents", [])
        return {
            each["Key"]: self._client.get_object(Bucket=BUCKET, Key=each["Key"])["Body"].read()
            for each in listing
        }
