import base64
import hmac
import io
import re
from dataclasses import replace

import pytest
import soundfile
from aiosmtpd.smtp import AuthResult

from bridge.records.delivery import routing
from bridge.records.delivery.parcel import DeliveryError, Parcel
from bridge.records.memo import MemoKind, MemoState
from bridge.records.post import Post
from bridge.records.record import Record, to_wav
from tests.lab.mailbox import DEFAULT_ADDRESS, Mailbox, audio_of, text_of
from tests.records.samples import AUDIO, MEMO, ORIGIN, VALUES, settled

PASSWORD = "pä ss;\"w'ord\\€"


async def mail(config, memo=MEMO, origin=ORIGIN):
    await routing.send(Parcel(Record(memo, origin), to_wav(AUDIO, 8000)), "mail", config)


async def test_the_mail_says_what_a_busy_person_needs(configure, mailbox):
    values = VALUES | {"flat_number": "4B"}
    memo = replace(MEMO, kind=MemoKind.CALL_BACK, to="Bo", values=values, unconfirmed=("phone",))
    await mail(configure(mail=mailbox.settings), memo)
    [letter] = mailbox.mails
    assert letter["Subject"] == "Call-back request for Bo from Ann Lee, 555 0142 (unconfirmed)"
    assert re.sub(r"Time: \w+ \d\d \w+ \d{4}, \d\d:\d\d \S+", "TIME", text_of(letter)) == (
        "Name: Ann Lee\nPhone: 555 0142 (unconfirmed)\nMessage: The tap leaks.\nFlat number: 4B\n\n"
        "What the caller said, as it was recognised:\nthe tap leaks\n\n"
        "For: Bo\nTIME\nCaller ID: LEE A 5550199 (unverified)\nTaken by: desk, call call-1\n"
    )
    samples, rate = soundfile.read(io.BytesIO(audio_of(letter)))
    assert (rate, samples) == (8000, pytest.approx(AUDIO, abs=1e-4))


async def test_a_caller_who_gave_nothing_is_known_by_caller_id(configure, mailbox):
    for origin in (ORIGIN, replace(ORIGIN, caller_number="", caller_name="")):
        await mail(configure(mail=mailbox.settings), replace(MEMO, values={}), origin)
    assert [each["Subject"] for each in mailbox.mails] == [
        "Message from caller ID LEE A 5550199",
        "Message from an unknown caller",
    ]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Ann\r\nBcc: x@example.com", "Ann Bcc: x@example.com"),
        ("=?utf-8?q?A=0ABcc:_x?=", "= ?utf-8?q?A=0ABcc:_x?="),
        ("Zoë 李\u2028\x00\x1b[2J\ud800", "Zoë 李 [2J"),
        ("\r\n.\r\nQUIT", ". QUIT"),
        ("x" * 5000, "..."),
    ],
    ids=range(5),
)
async def test_a_hostile_name_stays_text(configure, mailbox, name, shown):
    memo = replace(MEMO, values={"name": name, "phone": "1"}, words=name)
    await mail(configure(mail=mailbox.settings), memo, replace(ORIGIN, caller_name=name))
    [letter] = mailbox.mails
    assert letter["Subject"] == f"Message from {shown}, 1"
    assert (letter.recipients, letter["Bcc"]) == ([DEFAULT_ADDRESS], None)
    assert text_of(letter).endswith("call call-1\n")


async def test_a_mail_that_is_too_large_goes_without_its_audio(configure):
    async with Mailbox(data_size_limit=5000) as mailbox:
        await mail(configure(mail=mailbox.settings))
    [letter] = mailbox.mails
    assert audio_of(letter) is None
    assert "too large" in text_of(letter)


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
@pytest.mark.parametrize(("security", "lacking"), [("starttls", "LOGIN"), ("tls", "PLAIN")])
async def test_a_login_needs_a_trusted_server(
    configure, tls, tmp_path, monkeypatch, security, lacking
):
    logins = []

    def check(server, session, envelope, mechanism, login):
        logins.append(login.password.decode())
        return AuthResult(success=login.password.decode() == PASSWORD, handled=False)

    options = {"tls": tls, "auth_require_tls": False} if security == "tls" else {"tls_context": tls}
    async with Mailbox(authenticator=check, auth_exclude_mechanism=[lacking], **options) as mailbox:
        settings = mailbox.settings | {"security": security, "username": "u", "password": PASSWORD}
        with pytest.raises(DeliveryError, match="certificate verify failed"):
            await mail(configure(mail=settings))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
        with pytest.raises(DeliveryError, match=r"login was refused \(535\)"):
            await mail(configure(mail=settings | {"password": "wrong"}))
        await mail(configure(mail=settings))
    assert (logins, len(mailbox.mails)) == (["wrong", PASSWORD], 1)


async def test_starttls_is_never_skipped(configure, mailbox):
    with pytest.raises(DeliveryError, match="STARTTLS extension not supported"):
        await mail(configure(mail=mailbox.settings | {"security": "starttls"}))
    assert mailbox.mails == []


SENDMAIL = """#!/bin/sh
cd "$(dirname "$0")"
echo "$@" >> arguments
[ "$5" = gone@example.com ] && exit 67
[ -e letter ] || { touch letter; cat >&2; exit 75; }
cat > letter
"""


async def test_sendmail_is_retried_and_gets_only_addresses(configure, tmp_path, caplog):
    (program := tmp_path / "sendmail").write_text(SENDMAIL)
    program.chmod(0o700)
    config = configure(mail={"sendmail": program, "sender": "a@example.com", "to": "b@example.com"})
    memo = replace(MEMO, emails=("gone@example.com",), values={"name": "$(Ann) -t"})
    async with Post(config) as post:
        await post.keep(memo, ORIGIN, None, 8000)
        await settled(config)
    assert (tmp_path / "arguments").read_text().splitlines() == [
        f"-i -f a@example.com -- {each}@example.com" for each in ("gone", "b", "b")
    ]
    assert "Subject: Message from $(Ann) -t" in (tmp_path / "letter").read_text()
    assert "status 75" in caplog.text
    assert "Ann" not in caplog.text


async def test_the_webhook_gets_signed_json_with_a_stable_id(configure, hook, monkeypatch, caplog):
    monkeypatch.setenv("ALL_PROXY", hook.url)  # a proxy would be asked for the whole URL
    hook.statuses += [503, 307]
    config = configure(webhook={"url": hook.url, "secret": PASSWORD})
    memo = replace(MEMO, words='"}\n\x00 Zoë')
    async with Post(config) as post:
        for each in (memo, replace(memo, state=MemoState.WITHDRAWN)):
            await post.keep(each, ORIGIN, AUDIO, 8000)
            await settled(config)
    *tries, last = hook.requests
    assert [(each.path, each.body) for each in tries] == [("/hook?token=t0ken", tries[0].body)] * 3
    first = tries[0].json
    assert (first["values"], first["words"], first["follow_up"]) == (VALUES, memo.words, False)
    assert base64.b64decode(first["audio_wav"]) == to_wav(AUDIO, 8000)
    assert (last.json["state"], last.json["follow_up"]) == ("withdrawn", True)
    assert (first["id"], last.json["id"]) == (first["memo_id"] + ".1", first["memo_id"] + ".2")
    digest = hmac.new(PASSWORD.encode(), last.body, "sha256").hexdigest()
    assert last.headers["Turnbridge-Signature"] == f"sha256={digest}"
    assert "redirects are not followed" in caplog.text
    assert "t0ken" not in caplog.text


async def test_a_request_that_is_too_large_goes_without_its_audio(configure, hook):
    hook.statuses.append(413)
    parcel = Parcel(Record(MEMO, ORIGIN), to_wav(AUDIO, 8000))
    await routing.send(parcel, "webhook", configure(webhook={"url": hook.url}))
    sent = hook.requests[1].json
    assert (sent["audio_wav"], sent["audio_left_out"]) == (None, True)
