"""Downloading from a Hugging Face repository, resuming where an earlier pull stopped."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx2
from huggingface_hub import HfApi, constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
from huggingface_hub.utils.tqdm import tqdm

from bridge.engines.models.manifest import sha256
from bridge.engines.models.progress import Progress
from bridge.errors import ModelError

REFUSALS = (401, 403, 404)  # the hub answers 401 for a repository that does not exist
WORTH_A_LINE_BYTES = 5_000_000


class NotServedError(ModelError):
    """The hub answered, but does not have this or will not give it. Another source may."""


class Repo:
    """A repository at one commit, so that its files belong together."""

    def __init__(self, name: str, downloads: Path, progress: Progress) -> None:
        with _explained(name):
            info = HfApi().model_info(name, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        self.name = name
        self.commit = info.sha or "main"
        self.files = [each.rfilename for each in info.siblings or ()]
        self.progress = progress
        self._downloads = downloads

    def download(self, file: str) -> Path:
        if file not in self.files:
            raise NotServedError(f"{self.name} has no {file}; check the name")
        url = hf_hub_url(self.name, file, revision=self.commit)
        with _explained(f"{self.name}/{file}"):
            remote = get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
            # Named by content, so that a newer file is never appended to part of an older one.
            path = self._downloads / quote(f"{remote.etag}-{Path(file).name}", safe="")
            self._resume(url, path, remote.size)
        # Large files have their SHA-256 as their ETag.
        if re.fullmatch("[0-9a-f]{64}", remote.etag or "") and sha256(path) != remote.etag:
            path.unlink()
            raise ModelError(f"{self.name}/{file} arrived damaged; pull again")
        return path

    def copy(self, file: str, target: Path) -> None:
        """Place a file in the model. The download stays too, in case this pull is interrupted."""
        source = self.download(file)
        try:
            target.hardlink_to(source)
        except OSError:  # some file systems have no hard links
            shutil.copyfile(source, target)

    def _resume(self, url: str, path: Path, size: int | None) -> None:
        """hf_hub_download would start an interrupted file of several gigabytes again."""
        with path.open("ab") as file:
            if size is None or file.tell() > size:
                file.seek(file.truncate(0))
            progress = Progress()  # silent
            if size and size - file.tell() > WORTH_A_LINE_BYTES:
                progress = self.progress
                verb = "resuming" if file.tell() else "downloading"
                progress.begin(f"{verb} {Path(url).name} ({size / 1e6:,.0f} MB)")
            http_get(
                url,
                file,
                resume_size=file.tell(),
                expected_size=size,
                headers=build_hf_headers(),
                tqdm_class=_bar_feeding(progress),
            )


def _bar_feeding(progress: Progress) -> type[tqdm]:
    class UnseenBar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n
            if self.total:
                progress.reach(self.n, self.total)

    return UnseenBar


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except HFValidationError:
        raise ModelError(
            f"{what!r} is not a model's name: expected owner/repository, or a path such as ./model"
        ) from None
    except HfHubHTTPError as error:
        status = error.response.status_code
        answer = f"{constants.ENDPOINT} answered {status} for {what}"
        if status in REFUSALS:
            raise NotServedError(
                f"{answer}; check the name, or set HF_TOKEN if the model is private or gated"
            ) from None
        raise ModelError(f"{answer}; pull again later") from None
    except (httpx2.HTTPError, OfflineModeIsEnabled, json.JSONDecodeError) as error:
        raise ModelError(
            f"cannot get {what} from {constants.ENDPOINT} ({error}); check the network, "
            "or set HF_ENDPOINT to a mirror, then pull again"
        ) from None
