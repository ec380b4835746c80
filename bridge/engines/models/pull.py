"""Getting a model onto the disk, so that a pull may be killed at any moment or run twice at once.

A model is put together in a work folder beside its place, and renamed into place when it is whole.
Downloads stay in the work folder until then, so the next pull carries on from them.
"""

import errno
import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bridge.engines.models import store
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.progress import Progress
from bridge.engines.models.store import Role
from bridge.errors import ModelError


def pull(choice: ModelChoice, role: Role, progress: Progress | None = None) -> Path:
    """The model's folder, fetched or repaired first if it is not intact."""
    if store.is_local(choice, role):
        return store.locate(choice, role)
    progress = progress or Progress()
    name, place = store.name_of(choice, role), store.place_of(choice, role)
    work = place.with_name(f".{place.name}.partial")
    try:
        # Nothing is written in this case: a service's user may only be allowed to read here.
        if not work.exists() and _is_intact(choice, role):
            return place
        _make_public_folder(place.parent)
        with _alone(place.with_name(f".{place.name}.lock"), progress):
            if not _is_intact(choice, role):
                # Imported late: its libraries take longer to load than most models do to check.
                from bridge.engines.models.assemble import assemble

                _publish(assemble(role, name, work, progress), place)
            _remove(work)
    except ModelError as error:
        raise ModelError(f"{role} model {name}: {error}") from None
    except OSError as error:
        raise ModelError(f"{role} model {name}: {_explain(error, choice.folder)}") from None
    return place


def _is_intact(choice: ModelChoice, role: Role) -> bool:
    try:
        store.locate(choice, role)
    except ModelError:
        return False
    return True


@contextmanager
def _alone(lock_path: Path, progress: Progress) -> Iterator[None]:
    """The kernel drops the lock when its holder dies, however it dies."""
    with lock_path.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            progress.begin("waiting for another pull of this model")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _make_public_folder(folder: Path) -> None:
    """Whatever the umask, because the server may run as another user than the one who pulls."""
    if not folder.exists():
        _make_public_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)


def _publish(model: Path, place: Path) -> None:
    for file in model.iterdir():
        file.chmod(0o644)
    model.chmod(0o755)
    _remove(place)
    model.rename(place)


def _remove(folder: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)


def _explain(error: OSError, folder: Path) -> str:
    # numpy reports a short write, which is how it meets a full disk, with no error number.
    if error.errno in (errno.ENOSPC, errno.EDQUOT) or " requested and " in str(error):
        return f"no space left for {folder}; free some or change models.folder, then pull again"
    if error.errno is None:  # the hub's client found a download cut short
        return f"{str(error).splitlines()[0]} Pull again"
    return (
        f"cannot write {error.filename or folder}: {error.strerror}; "
        "pull as a user who may write there, or change models.folder"
    )
