"""Just enough SIP over UDP for a phone that calls, is called, holds and hangs up."""

import asyncio
import re
import secrets
from dataclasses import dataclass

from lab.rtp import Media

_RESEND_SECONDS = 0.5
_COPIED_TO_A_REPLY = ("via", "from", "to", "call-id", "cseq")


@dataclass
class Message:
    first_line: str
    headers: dict[str, str]
    body: str

    @classmethod
    def parse(cls, datagram):
        head, _, body = datagram.decode(errors="replace").partition("\r\n\r\n")
        first_line, *lines = head.split("\r\n")
        pairs = (line.partition(":") for line in reversed(lines))
        return cls(first_line, {name.lower(): value.strip() for name, _, value in pairs}, body)

    def encode(self):
        headers = self.headers | {"content-length": len(self.body)}
        if self.body:
            headers["content-type"] = "application/sdp"
        lines = [self.first_line, *(f"{name}: {value}" for name, value in headers.items())]
        return "\r\n".join([*lines, "", self.body]).encode()

    @property
    def method(self):
        return self.first_line.split()[0]

    @property
    def status(self):
        return int(self.first_line.split()[1]) if self.method == "SIP/2.0" else None


class Dialog(Media):
    """One call, from either end."""

    def __init__(self, phones, peer, call_id, ours, theirs, **media):
        super().__init__(phones.host, **media)
        self._phones, self._peer = phones, peer
        self._headers = {"call-id": call_id, "from": ours, "to": theirs}
        self._uri = re.search("<(.*?)>", theirs)[1]
        self._sequence = 0
        self._responses = asyncio.Queue()
        self.invite = None
        self.ended = asyncio.Event()
        phones.dialogs[call_id] = self

    @property
    def dialled(self):
        return re.search("sip:(.*?)@", self.invite.first_line)[1]

    async def send_invite(self, direction="sendrecv"):
        """Returns the final status, or None if the call ended first."""
        request = self._request("INVITE", self.description(direction))
        heard_back = False
        while True:
            if not heard_back:
                self._send(request)
            try:
                response = await asyncio.wait_for(self._responses.get(), _RESEND_SECONDS)
            except TimeoutError:
                continue
            if response.headers["cseq"] != request.headers["cseq"]:
                continue
            heard_back = True
            if response.body:
                self.connect(response.body)
            if response.status >= 200:
                break
        self._headers["to"] = response.headers["to"]
        acknowledgment = self._request("ACK")
        if response.status >= 300:
            acknowledgment.headers["via"] = request.headers["via"]
            self._end()
        self._send(acknowledgment)
        return response.status

    async def hold(self, seconds):
        assert await self.send_invite("sendonly") == 200
        self.muted = True
        await asyncio.sleep(seconds)
        self.muted = False
        assert await self.send_invite() == 200

    def answer(self):
        self.connect(self.invite.body)
        self._reply(self.invite, "200 OK", self.description())

    def reject(self, status):
        self._reply(self.invite, status)
        self._end()

    def hang_up(self):
        if not self.ended.is_set():
            self._send(self._request("BYE"))
        self._end()

    def take(self, message):
        if message.status:
            self._responses.put_nowait(message)
        elif message.method == "INVITE" and not self.invite and not self._sequence:
            self.invite = message
            self._reply(message, "180 Ringing")
        elif message.method == "INVITE" and "tag=" in message.headers["to"]:
            self.connect(message.body)
            self._reply(message, "200 OK", self.description())
        elif message.method not in ("INVITE", "ACK"):
            self._reply(message, "200 OK")
            if message.method == "CANCEL":
                self._reply(self.invite, "487 Request Terminated")
            if message.method in ("CANCEL", "BYE"):
                self._end()

    def _end(self):
        self.ended.set()
        self.close()

    def _request(self, method, body=""):
        self._sequence += method != "ACK"
        headers = self._headers | {
            "via": f"SIP/2.0/UDP {self._phones.address};branch=z9hG4bK{secrets.token_hex(8)}",
            "cseq": f"{self._sequence} {method}",
            "contact": f"<sip:phone@{self._phones.address}>",
            "max-forwards": "70",
        }
        return Message(f"{method} {self._uri} SIP/2.0", headers, body)

    def _reply(self, request, status, body=""):
        headers = {name: request.headers[name] for name in _COPIED_TO_A_REPLY}
        headers |= {"to": self._headers["from"], "contact": f"<sip:phone@{self._phones.address}>"}
        self._send(Message(f"SIP/2.0 {status}", headers, body))

    def _send(self, message):
        self._phones.transport.sendto(message.encode(), self._peer)


class Phones(asyncio.DatagramProtocol):
    """Every phone in the lab, callers' and people's, on one SIP port."""

    def __init__(self, host="127.0.0.1"):
        self.host, self.dialogs, self._ringing = host, {}, {}

    async def open(self):
        loop = asyncio.get_running_loop()
        self.transport, _ = await loop.create_datagram_endpoint(lambda: self, (self.host, 0))
        self.address = "{}:{}".format(*self.transport.get_extra_info("sockname"))
        return self

    def close(self):
        for dialog in self.dialogs.values():
            dialog.hang_up()
        self.transport.close()

    def new_call(self, pbx_address, extension, number, name, **media):
        host, port = pbx_address.split(":")
        ours = f'"{name}" <sip:{number}@{self.host}>;tag={secrets.token_hex(4)}'
        theirs = f"<sip:{extension}@{pbx_address}>"
        return Dialog(self, (host, int(port)), secrets.token_hex(8), ours, theirs, **media)

    def ringing_from(self, number):
        """A queue of the calls that the PBX puts through to a person for that caller."""
        return self._ringing.setdefault(number, asyncio.Queue())

    def datagram_received(self, datagram, peer):
        message = Message.parse(datagram)
        call_id, headers = message.headers.get("call-id"), message.headers
        if call_id not in self.dialogs and message.method == "INVITE":
            ours = f"{headers['to']};tag={secrets.token_hex(4)}"
            person = Dialog(self, peer, call_id, ours, headers["from"])
            self.ringing_from(re.search("<sip:(.*?)@", headers["from"])[1]).put_nowait(person)
        if call_id in self.dialogs:
            self.dialogs[call_id].take(message)
