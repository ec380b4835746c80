"""Where FreeSWITCH takes a call next, as applications that it runs whether or not we are there."""

from bridge.commands import Outcome, Transfer
from bridge.dialogue.briefing import LONGEST_SECONDS
from bridge.pbx import variables
from bridge.pbx.freeswitch import watchdog
from bridge.pbx.freeswitch.esl import call_command
from bridge.pbx.line import Handback, Stage, Variables

RINGBACK = "%(2000,4000,440,480)"  # North America's, where the dialplan has set none
_HANG_UP = call_command("hangup", "hangup-cause: NORMAL_CLEARING")
# `transfer` would drop a call whose target no longer exists. A loopback only fails.
_TARGET = "loopback/${AGENT_TARGET}/${AGENT_CONTEXT}/XML"


def onward(handback: Handback, stage: Stage, known: Variables, our_address: str) -> str | None:
    """None lets the dialplan go on: to its fallback or, after a briefing, to the bridge."""
    if stage is Stage.BRIEF:
        return None if handback.outcome is Outcome.ACCEPTED else _HANG_UP
    if handback.outcome is Outcome.FAX and known.get(variables.FAX):
        return _then("transfer ${AGENT_FAX} XML ${AGENT_CONTEXT}")
    if handback.outcome in (Outcome.DONE, Outcome.FAX):
        return _HANG_UP
    if not (transfer := handback.transfer):
        return None
    shown = ",".join([variables.CALL, *variables.handed_back(handback)])
    return _then(
        f"set export_vars=${{export_vars}},{shown}",
        "set hangup_after_bridge=true",
        "set continue_on_fail=true",
        *(
            _ask_first(transfer, known, our_address)
            if transfer.warm
            else [f"bridge {{instant_ringback=true}}{_TARGET}", "unset continue_on_fail"]
        ),
        f"transfer {watchdog.TO_FALLBACK}",
    )


def found_no_target(known: Variables) -> bool:
    """Whether the warm transfer that a caller is back from rang no extension at all."""
    return known.get("ORIGINATE_FAILED_CAUSE") in ("NO_ROUTE_DESTINATION", "UNALLOCATED_NUMBER")


def _ask_first(transfer: Transfer, known: Variables, our_address: str) -> list[str]:
    music = known.get("HOLD_MUSIC", "silence") != "silence"
    options = [
        f"originate_timeout={transfer.target.ring + round(LONGEST_SECONDS)}",
        f"leg_timeout={transfer.target.ring}",
        "instant_ringback=true",
        "ignore_early_media=true",
    ]
    return [
        "set AGENT_RINGBACK=${transfer_ringback}",
        *["set transfer_ringback=${hold_music}"] * music,
        "set group_confirm_key=exec",
        f"set group_confirm_file=socket {our_address}/?stage={Stage.BRIEF} async",
        f"set group_confirm_timeout={round(LONGEST_SECONDS)}",
        # The loopback's far side inherits the confirmation, and must not ask for a second.
        f"bridge {{{','.join(options)}}}[group_confirm_file=eval]{_TARGET}",
        "multiunset group_confirm_key group_confirm_file group_confirm_timeout continue_on_fail",
        "set transfer_ringback=${AGENT_RINGBACK}",
        f"set {watchdog.START}",
        f"socket {our_address}/?stage={Stage.BACK} async full",
        f"eval {watchdog.STOP}",
    ]


def _then(*applications: str) -> str:
    return call_command("xferext", *(f"application: {each}" for each in applications))
