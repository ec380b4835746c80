"""Putting a model together from the first of its sources that the hub will serve."""

import shutil
from pathlib import Path

from safetensors import SafetensorError

from bridge.engines.models import manifest
from bridge.engines.models.hub import NotServedError, Repo
from bridge.engines.models.progress import Progress
from bridge.engines.models.recipes import Recipe, recipes_for
from bridge.engines.models.store import Role
from bridge.errors import ModelError


def assemble(role: Role, name: str, work: Path, progress: Progress) -> Path:
    """A folder inside `work` that holds the whole model and its manifest."""
    *shortcuts, original = recipes_for(role, name)
    for recipe in shortcuts:
        try:
            return _follow(recipe, work, progress)
        except NotServedError:
            progress.begin(f"{recipe.repo} is not to be had, so taking the publisher's weights")
    return _follow(original, work, progress)


def _follow(recipe: Recipe, work: Path, progress: Progress) -> Path:
    downloads, model = work / "downloads", work / "model"
    repo = Repo(recipe.repo, downloads, progress)
    downloads.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(model, ignore_errors=True)
    model.mkdir()
    try:
        recipe.fill(repo, model)
    except (KeyError, ValueError, SafetensorError) as error:
        # Kept, a damaged download that had no checksum would fail every later pull too.
        shutil.rmtree(work)
        raise ModelError(
            f"the files of {repo.name} are not as expected ({error!r}); "
            "pull again, or name a ready-made build"
        ) from None
    manifest.write(model, source=f"{repo.name}@{repo.commit}")
    return model
