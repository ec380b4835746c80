"""A synthetic caller's voice, through a real SIP client, Asterisk and the shipped dialplan."""

import contextlib
import re
import shutil
import signal
import socket
from pathlib import Path

import pytest
import soundfile
from lab_pbx import CONGESTION_HZ, CONTEXT, RINGBACK_HZ, Pbx
from lab_softphone import RATE, Softphone
from lab_tones import before_tones, tone, tones_in
from serve_process import ServeProcess, is_running, wait_until

from bridge import shipped
from bridge.engines.models.choice import ModelChoice
from bridge.harness.mouth import Mouth
from bridge.harness.score import Ear, mentions

DESK, BAKERY, UNKNOWN_AGENT, NO_PERSON = "7000", "7001", "7002", "7003"
BARE_ULAW, BARE_WIDEBAND = "7004", "7005"
PERSON_HZ = 1000
SETTINGS = f"max_calls = 1\n[agents]\nbakery = '{Path(__file__).with_name('bakery')}'"

# The person's phone, 101, rings and then answers with a tone.
OWN_DIALPLAN = """
[{context}]
include => turnbridge-agents
exten => 7001,1,Gosub(turnbridge,s,1(bakery,{context},100))
exten => 7002,1,Gosub(turnbridge,s,1(florist,{context},100))
exten => 7003,1,Gosub(turnbridge,s,1(desk,{context},199))
exten => 7004,1,Dial(AudioSocket/{audiosocket}/${{UUID()}})
exten => 7005,1,Dial(AudioSocket/{audiosocket}/${{UUID()}}/c(slin16))
exten => 100,1,Log(WARNING,The person is called with AGENT_RESULT=[${{AGENT_RESULT}}])
 same => n,Dial(Local/101@{context}/n)
exten => 101,1,Ringing()
 same => n,Wait(1.5)
 same => n,Playback(person)
 same => n,Hangup()
"""


class Lab:
    """One test's PBX and phones."""

    def __init__(self, folders: pytest.TempPathFactory, stack: contextlib.ExitStack) -> None:
        self._folders, self._stack = folders, stack

    def start_pbx(self, agi: str, audiosocket: str) -> None:
        dialplan = (shipped.DIALPLAN / "asterisk.conf").read_text().replace("127.0.0.1:4573", agi)
        assert agi in dialplan
        own = OWN_DIALPLAN.format(context=CONTEXT, audiosocket=audiosocket)
        self.pbx = Pbx(self._folders.mktemp("pbx"), dialplan + own)
        self._stack.callback(self.pbx.close)
        soundfile.write(self.pbx.sounds / "person.wav", tone(PERSON_HZ, 1), RATE)
        self.pbx.wait_for("Asterisk Ready")

    def dial(self, extension: str, number: str = "5550123", name: str = "Caller") -> Softphone:
        phone = Softphone(self._folders.mktemp("phone"), number, name)
        self._stack.callback(phone.close)
        phone.dial(extension, self.pbx.address)
        return phone

    def dial_and_hear_greeting(self, extension: str) -> Softphone:
        phone = self.dial(extension)
        phone.wait_for_pause()
        assert not phone.ended, self.pbx.log
        return phone

    @property
    def results_passed_to_person(self) -> list[str]:
        return re.findall(r"WARNING\[.*AGENT_RESULT=\[(\w*)\]", self.pbx.log)


class Caller:
    def __init__(self) -> None:
        self._mouth, self._ear = Mouth(ModelChoice(), variation=0), Ear(ModelChoice())

    def says(self, phone: Softphone, text: str) -> None:
        phone.say(self._mouth.say(text, "en_US-john-medium"))

    def hears(self, phone: Softphone, fact: str) -> str:
        """Listens on through a pause, since a slow machine says "One moment" first."""
        sound, text = phone.reply[:0], ""
        while not mentions(text, fact, self._ear.language):
            heard, sound = len(sound), phone.wait_for_pause(after=len(sound))
            assert len(sound) > heard, f"the call ended with no {fact!r} in {text!r}"
            sentences = self._ear.sentences(before_tones(sound), RATE)
            text = " ".join(sentence.text for sentence in sentences)
        return text

    def learns(self, phone: Softphone, fact: str, *wordings: str) -> None:
        """Asks again in other words: a synthetic voice is sometimes misheard."""
        replies = []
        for wording in wordings:
            self.says(phone, wording)
            replies.append(self.hears(phone, f"{fact}|don't know"))
            if mentions(replies[-1], fact, self._ear.language):
                return
        pytest.fail(f"no {fact!r} in {replies}")


@pytest.fixture(scope="module")
def caller():
    return Caller()


@pytest.fixture(scope="module")
def servers():
    started: list[ServeProcess] = []
    yield started
    for server in started:
        server.close()


@pytest.fixture
def server(servers, tmp_path_factory):
    """Shared, because it is slow to start. The tests that end it therefore come last."""
    if not (servers and servers[-1].running):
        servers.append(ServeProcess(tmp_path_factory.mktemp("serve"), SETTINGS))
    server = servers[-1]
    server.forget_log()
    yield server
    if server.running and "answered by" in server.log:
        server.wait_for("ended, ")  # or the next test would find it full
    assert "Traceback" not in server.log


@pytest.fixture
def empty_lab(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Lab(tmp_path_factory, stack)


@pytest.fixture
def lab(server, empty_lab):
    empty_lab.start_pbx(server.agi, server.audiosocket)
    return empty_lab


def test_the_desk_answers_a_question_and_hangs_up_after_goodbye(lab, server, caller):
    phone = lab.dial(DESK)
    caller.hears(phone, "maintenance")
    caller.learns(
        phone,
        "friday",
        "What day is the recycling collected?",
        "When do you collect the recycling?",
    )
    caller.says(phone, "That's all, thank you. Goodbye.")
    caller.hears(phone, "thank you for calling")
    phone.wait_for_end()
    server.wait_for("ended, done: the caller said goodbye")
    assert lab.results_passed_to_person == []


def test_a_second_extension_reaches_a_second_agent(lab, caller):
    phone = lab.dial(BAKERY)
    caller.hears(phone, "bakery")
    caller.learns(
        phone, "wednesday", "What day do you deliver bread?", "When is the bread delivered?"
    )


def test_caller_id_arrives_as_it_was_sent(lab, server):
    name = r"Zoë \"Łucja\" O'Neil ${X}"  # Asterisk passes SIP's backslashes on
    lab.dial(DESK, "+15555550123", name)
    logged = server.wait_for("answered by desk, from (.*)\n")[1]
    assert logged == f"number '+15555550123' name {name!r}"


def test_a_hang_up_leaves_one_log_line_and_rings_nobody(lab, server):
    lab.dial_and_hear_greeting(DESK).hang_up()
    server.wait_for("ended, ")
    lab.pbx.wait_for(r"Spawn extension \(turnbridge, .* exited")
    _answered, ended = server.log.splitlines()
    assert re.search("INFO call .*: ended, closed: the (caller hung up|peer reset)", ended)
    assert lab.results_passed_to_person == []


def test_key_0_reaches_the_person_with_ringback(lab, server, caller):
    phone = lab.dial_and_hear_greeting(DESK)
    phone.press("0")
    phone.wait_for_end()
    caller.hears(phone, "through to someone")
    assert tones_in(phone.reply) == [RINGBACK_HZ, PERSON_HZ]
    assert lab.results_passed_to_person == ["transfer"]
    assert "ended, transfer: the caller pressed 0" in server.log


def test_a_person_who_does_not_exist_is_named_in_asterisks_log(lab):
    phone = lab.dial_and_hear_greeting(NO_PERSON)
    phone.press("0")
    phone.wait_for_end()
    assert tones_in(phone.reply) == [CONGESTION_HZ]
    assert re.search(rf"ERROR\[.*add extension 199 to \[{CONTEXT}\]", lab.pbx.log)


def test_an_unknown_agent_reaches_the_person(lab, server):
    phone = lab.dial(UNKNOWN_AGENT)
    phone.wait_for_end()
    assert tones_in(phone.received) == [PERSON_HZ]
    assert lab.results_passed_to_person == ["refused"]
    assert "refused: the dialplan names 'florist'; the agents are desk, bakery" in server.log


def test_a_full_server_sends_the_next_caller_to_the_person(lab, server):
    first = lab.dial(DESK)
    server.wait_for("answered by")
    second = lab.dial(DESK)
    second.wait_for_end()
    assert tones_in(second.received) == [PERSON_HZ]
    assert lab.results_passed_to_person == ["refused"]
    assert "refused: full: max_calls is 1" in server.log
    assert not first.ended


def test_a_bare_dial_without_slin_is_refused_with_the_fix(lab, server, caller):
    phone = lab.dial(BARE_ULAW)
    phone.wait_for_end()
    caller.hears(phone, "technical problem")
    ending = server.wait_for("ended, failed: (.*)\n")[1]
    assert "G.711" in ending
    assert "write Dial(AudioSocket/HOST:PORT/UUID/c(slin),,g)" in ending


def test_a_bare_dial_at_16_khz_gets_the_default_agent(lab, caller):
    phone = lab.dial_and_hear_greeting(BARE_WIDEBAND)
    caller.learns(phone, "40", "How much is a parking permit?", "What does a parking permit cost?")


def test_with_turnbridge_stopped_the_caller_reaches_the_person(empty_lab):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # held, so that nothing else can listen there
        address = "{}:{}".format(*closed.getsockname())
        empty_lab.start_pbx(address, address)
        shutil.copy(shipped.SOUNDS / "turnbridge-connecting.wav", empty_lab.pbx.sounds)
        phone = empty_lab.dial(DESK)
        phone.wait_for_end()
    assert tones_in(phone.received) == [PERSON_HZ]
    assert empty_lab.results_passed_to_person == [""]
    assert "Playing 'turnbridge-connecting" not in empty_lab.pbx.log


def end_in_mid_call(lab: Lab, server: ServeProcess, phone: Softphone, how: signal.Signals) -> None:
    """Checks what must hold however the server goes."""
    workers = server.workers
    assert workers
    server.process.send_signal(how)
    phone.wait_for_end()
    assert tones_in(phone.reply) == [RINGBACK_HZ, PERSON_HZ]
    assert lab.results_passed_to_person == [""]
    wait_until(lambda: not any(map(is_running, workers)), lambda: f"one of {workers} is left")


def test_after_a_kill_the_caller_is_told_and_reaches_the_person(lab, server, caller):
    shutil.copy(shipped.SOUNDS / "turnbridge-connecting.wav", lab.pbx.sounds)
    phone = lab.dial_and_hear_greeting(DESK)
    end_in_mid_call(lab, server, phone, signal.SIGKILL)
    caller.hears(phone, "putting you through")


def test_after_a_stop_the_caller_reaches_the_person_without_the_optional_sound(lab, server):
    end_in_mid_call(lab, server, lab.dial_and_hear_greeting(DESK), signal.SIGTERM)
    assert "File turnbridge-connecting does not exist" in lab.pbx.log
    assert server.process.wait(60) == 0
