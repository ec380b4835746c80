"""A real SMTP server on loopback, whose mail a test can wait for."""

import asyncio
import email
import email.policy
import socket

from aiosmtpd.smtp import SMTP

DEFAULT_ADDRESS = "desk@example.com"


class Mailbox:
    """Use it with `async with`. Its port is known beforehand, and refuses connections until then.

    `options` are those of aiosmtpd's SMTP, and `tls` is a context for TLS from the first byte.
    """

    def __init__(self, tls=None, **options):
        self.mails = []  # each an EmailMessage, with the envelope's addresses as `recipients`
        self.refusals = {}  # an address, and the reply that it gets
        self.stalls = {}  # an address, and an asyncio.Event that its mail's acceptance waits for
        self._tls, self._options = tls, options
        self._arrival = asyncio.Condition()
        self._socket = socket.socket()
        self._socket.bind(("127.0.0.1", 0))
        self.port = self._socket.getsockname()[1]

    @property
    def settings(self):
        """The configuration's [mail] table."""
        addresses = {"sender": "phone@example.com", "to": DEFAULT_ADDRESS}
        return {"host": "127.0.0.1", "port": self.port} | addresses

    async def __aenter__(self):
        self._server = await asyncio.get_running_loop().create_server(
            lambda: SMTP(self, hostname="localhost", **self._options),
            sock=self._socket,
            ssl=self._tls,
        )
        return self

    async def __aexit__(self, *_):
        self._server.close()

    async def wait_for(self, count=1, seconds=30):
        """All the mail so far, once there is that much."""
        async with asyncio.timeout(seconds), self._arrival:
            await self._arrival.wait_for(lambda: len(self.mails) >= count)
        return list(self.mails)

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        mail.recipients = envelope.rcpt_tos
        async with self._arrival:
            self.mails.append(mail)
            self._arrival.notify_all()
        if stall := self.stalls.get(mail.recipients[0]):
            await stall.wait()
        return "250 OK"


def text_of(mail):
    return mail.get_body().get_content().replace("\r\n", "\n")


def audio_of(mail):
    """The attached WAV file's bytes, if there is one."""
    return next((each.get_content() for each in mail.iter_attachments()), None)
