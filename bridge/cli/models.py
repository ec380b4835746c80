"""`turnbridge models`: getting the models onto this machine."""

import signal
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, get_args

import typer

from bridge.cli.options import ConfigFile
from bridge.config import load_config
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.progress import Progress
from bridge.engines.models.pull import pull
from bridge.engines.models.store import Role, name_of
from bridge.errors import ModelError

app = typer.Typer(no_args_is_help=True, help="Get the models onto this machine.")

ExtraVoices = Annotated[
    list[str] | None,
    typer.Option("--voice", metavar="NAME", help="Also pull this Piper voice. May be repeated."),
]


@app.command("pull")
def pull_all(config: ConfigFile = None, voices: ExtraVoices = None) -> None:
    """Fetch the configured models, converting where needed. Safe to interrupt and to repeat."""
    choice = load_config(config).models
    wanted: list[tuple[ModelChoice, Role]] = [(choice, role) for role in get_args(Role)]
    wanted += [(choice.model_copy(update={"voice": name}), "voice") for name in voices or ()]
    # A pull may die at any moment, so Ctrl-C need not wait for the threads.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with ThreadPoolExecutor(len(wanted)) as pool:
        pulls = [pool.submit(_pull_aloud, *each) for each in dict.fromkeys(wanted)]
    if failures := [failure for each in pulls if (failure := each.result())]:
        raise ModelError("\n".join(failures))


def _pull_aloud(choice: ModelChoice, role: Role) -> str | None:
    """Returns the failure, if any, so that one model's does not hide another's."""
    progress = Progress(lambda line: typer.echo(f"{role:<8} {name_of(choice, role)}: {line}"))
    try:
        progress.begin(f"ready in {pull(choice, role, progress)}")
    except ModelError as error:
        progress.begin("failed")
        return str(error)
    return None
