"""A real SIP client, baresip, with sound files for its microphone and its earpiece."""

import json
import shutil
import socket
from pathlib import Path

import numpy as np
import pytest
import soundfile

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples
from lab.processes import LoggedProcess, free_port, wait_until

RATE = 8000
_WAV_HEADER_BYTES = 44
_QUIET_AFTER_SECONDS = 120  # baresip sends no more RTP once its file has run out
_AUDIBLE = 0.01
_PAUSE_SECONDS = 0.8

_CONFIG = """
sip_listen 127.0.0.1:0
net_interface 127.0.0.1
ctrl_tcp_listen 127.0.0.1:{control_port}
audio_source aufile,{microphone}
snd_path {folder}
module_path /usr/lib/baresip/modules
module g711.so
module aufile.so
module sndfile.so
module_app account.so
module_app menu.so
module_app ctrl_tcp.so
"""


class Softphone(LoggedProcess):
    """Makes one call."""

    def __init__(self, folder: Path, number: str, name: str) -> None:
        if not shutil.which("baresip"):
            pytest.fail("baresip is missing: `make test` installs baresip-core", pytrace=False)
        self._folder = folder
        self._control_port = free_port(socket.SOCK_STREAM)
        self._control = socket.socket()
        self._listened_to = 0
        microphone = self._microphone(pcm.silence(0, RATE))
        (folder / "config").write_text(
            _CONFIG.format(control_port=self._control_port, microphone=microphone, folder=folder)
        )
        (folder / "accounts").write_text(
            f'"{name}" <sip:{number}@127.0.0.1>;regint=0;audio_codecs=PCMU\n', encoding="utf-8"
        )
        super().__init__(["baresip", "-4", "-f", folder], folder)

    def dial(self, extension: str, pbx_address: str) -> None:
        self.wait_for("baresip is ready")
        self._control.connect(("127.0.0.1", self._control_port))
        self._command("dial", f"sip:{extension}@{pbx_address}")

    def say(self, speech: Samples) -> None:
        self._listened_to = len(self.received)
        self._command("ausrc", f"aufile,{self._microphone(pcm.resample(speech, MODEL_RATE, RATE))}")

    def press(self, key: str) -> None:
        self._listened_to = len(self.received)
        self._command("sndcode", key)

    def hang_up(self) -> None:
        self._command("hangup")

    @property
    def received(self) -> Samples:
        """Read raw, since the file's header is written only when the call ends."""
        files = self._folder.glob("dump-*-dec.wav")
        payload = b"".join(file.read_bytes()[_WAV_HEADER_BYTES:] for file in sorted(files))
        return pcm.from_linear(payload[: len(payload) // 2 * 2])

    @property
    def reply(self) -> Samples:
        """What has arrived since the caller last did something."""
        return self.received[self._listened_to :]

    @property
    def ended(self) -> bool:
        return "session closed" in self.log

    def wait_for_pause(self, after: int = 0) -> Samples:
        """The reply, once it has sound beyond sample `after` and then silence or the call's end."""

        def paused() -> bool:
            ended, sound = self.ended, self.reply[after:]
            audible = np.flatnonzero(np.abs(sound) > _AUDIBLE)
            return ended or (audible.size > 0 and len(sound) - audible[-1] > _PAUSE_SECONDS * RATE)

        wait_until(paused, lambda: f"nothing was said:\n{self.log}")
        return self.reply

    def wait_for_end(self) -> None:
        wait_until(lambda: self.ended, lambda: f"the call did not end:\n{self.log}")

    def close(self) -> None:
        self._control.close()
        super().close()

    def _microphone(self, speech: Samples) -> Path:
        path = self._folder / f"microphone-{self._listened_to}.wav"
        soundfile.write(path, np.pad(speech, (RATE // 4, _QUIET_AFTER_SECONDS * RATE)), RATE)
        return path

    def _command(self, command: str, parameters: str = "") -> None:
        message = json.dumps({"command": command, "params": parameters}).encode()
        self._control.sendall(b"%d:%b," % (len(message), message))
