"""Where FreeSWITCH takes a call next, as applications that it runs whether or not we are there."""

from bridge.commands import Outcome, Transfer
from bridge.dialogue.briefing import LONGEST_SECONDS
from bridge.pbx import variables
from bridge.pbx.freeswitch import watchdog
from bridge.pbx.freeswitch.channel import Channel
from bridge.pbx.freeswitch.esl import call_command
from bridge.pbx.line import Handback, Stage

_HANG_UP = call_command("hangup", "hangup-cause: NORMAL_CLEARING")
_STOP_THE_WATCHDOG = f"eval {watchdog.STOP}"
# `transfer` would drop a call whose target no longer exists. A loopback only fails.
_TARGET = "loopback/${AGENT_TARGET}/${AGENT_CONTEXT}/XML"


def command(handback: Handback, channel: Channel, our_port: int) -> str | None:
    """None lets the dialplan go on: to its fallback or, after a briefing, to the bridge."""
    known = channel.variables
    if channel.stage is Stage.BRIEF:
        return None if handback.outcome is Outcome.ACCEPTED else _HANG_UP
    if handback.outcome is Outcome.FAX and known.get(variables.FAX):
        return _then(_STOP_THE_WATCHDOG, "transfer ${AGENT_FAX} XML ${AGENT_CONTEXT}")
    if handback.outcome in (Outcome.DONE, Outcome.FAX):
        return _HANG_UP
    if not (transfer := handback.transfer):
        return None
    shown = ",".join([variables.CALL, *variables.handed_back(handback)])
    # What is set so lasts only as long as the bridge, and does not reach a later transfer.
    scoped = [f"export_vars=${{export_vars}},{shown}", "continue_on_fail=true"]
    options, afterwards = "{instant_ringback=true}", []
    if transfer.warm:
        our_address = variables.as_text(f"{known.get('SOCKET_HOST')}:{our_port}")
        if known.get("HOLD_MUSIC", "silence") != "silence":
            scoped.append("transfer_ringback=${hold_music}")
        options = _asking_first(transfer, our_address)
        afterwards = [
            f"set {watchdog.START}",
            f"socket {our_address}/?stage={Stage.BACK} async full",
            _STOP_THE_WATCHDOG,
        ]
    return _then(
        _STOP_THE_WATCHDOG,
        "set hangup_after_bridge=true",
        f"bridge %|[{'|'.join(scoped)}]{options}{_TARGET}",
        *afterwards,
        f"transfer {watchdog.TO_FALLBACK}",
    )


def parking_again(channel: Channel) -> str | None:
    """It takes the place of the rest of the dialplan, so it needs to know the fallback."""
    if channel.stage is Stage.BRIEF or variables.FALLBACK not in channel.variables:
        return None
    return _then("park", _STOP_THE_WATCHDOG, f"transfer {watchdog.TO_FALLBACK}")


def found_no_target(channel: Channel) -> bool:
    """Whether the warm transfer that a caller is back from rang no extension at all."""
    cause = channel.variables.get("ORIGINATE_FAILED_CAUSE")
    return cause in ("NO_ROUTE_DESTINATION", "UNALLOCATED_NUMBER")


def _asking_first(transfer: Transfer, our_address: str) -> str:
    ring, briefing = transfer.target.ring, round(LONGEST_SECONDS)
    options = [
        f"originate_timeout={ring + briefing}",
        f"leg_timeout={ring}",
        "instant_ringback=true",
        "ignore_early_media=true",
        "group_confirm_key=exec",
        f"group_confirm_file='socket {our_address}/?stage={Stage.BRIEF} async'",
        f"group_confirm_timeout={briefing}",
    ]
    # The loopback's far side inherits the confirmation, and must not ask for a second.
    return f"{{{','.join(options)}}}[group_confirm_file=eval]"


def _then(*applications: str) -> str:
    """In place of the rest of the dialplan."""
    return call_command("xferext", *(f"application: {each}" for each in applications))
