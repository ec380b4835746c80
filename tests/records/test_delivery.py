import asyncio
from dataclasses import replace

import pytest

from bridge.records.delivery import courier, routing
from bridge.records.memo import MemoKind, MemoState
from bridge.records.post import Post
from tests.lab.mailbox import DEFAULT_ADDRESS, Mailbox, text_of
from tests.records.samples import MEMO, ORIGIN, deliveries, failed, settled, stored, until

BO, CY = "bo@example.com", "cy@example.com"
WITHDRAWN = replace(MEMO, state=MemoState.WITHDRAWN)
SUBJECT = "Message from Ann Lee, 555 0142"
WITHDRAWAL = "Message (withdrawn) from Ann Lee, 555 0142"


async def deliver(config, *memos):
    """Each in turn, to the end."""
    async with Post(config) as post:
        for memo in memos:
            await post.keep(memo, ORIGIN, None, 8000)
            await settled(config)


def received(mailbox):
    return sorted((*each.recipients, each["Subject"]) for each in mailbox.mails)


@pytest.mark.parametrize(
    ("kind", "emails", "recipients"),
    [
        (MemoKind.MESSAGE, (), [DEFAULT_ADDRESS]),
        (MemoKind.CALL_BACK, (BO, CY, BO), [BO, CY]),
        (MemoKind.URGENT, (BO,), [BO, DEFAULT_ADDRESS]),
        (MemoKind.URGENT, (DEFAULT_ADDRESS.upper(),), [DEFAULT_ADDRESS]),
    ],
)
async def test_who_gets_it(configure, mailbox, kind, emails, recipients):
    await deliver(configure(mail=mailbox.settings), replace(MEMO, kind=kind, emails=emails))
    assert [recipient for recipient, _ in received(mailbox)] == recipients


async def test_one_channel_recovers_from_an_outage_on_its_own(configure, hook, caplog):
    mailbox = Mailbox()
    config = configure(mail=mailbox.settings, webhook={"url": hook.url})
    async with Post(config) as post:
        await post.keep(MEMO, ORIGIN, None, 8000)
        await failed(config, times=2)
        assert "Connection refused" in deliveries(config)[1].error
        async with mailbox:
            await settled(config)
    assert (len(mailbox.mails), len(hook.requests)) == (1, 1)
    assert "message 1: mail: 127.0.0.1 port" in caplog.text


def test_retries_back_off_but_never_end():
    delays = [courier.retry_delay(failures, urgent=False) for failures in (0, 1, 2, 10**6)]
    assert delays == [0.02, 0.04, 0.08, 900]
    assert courier.retry_delay(10**6, urgent=True) == 30


@pytest.mark.parametrize("address", [BO, "-oQ/tmp", "bo@example.com\r\nBcc: x@example.com"])
async def test_a_refused_recipients_mail_goes_to_the_default(configure, mailbox, caplog, address):
    mailbox.refusals[BO] = "550 No such user"
    config = configure(mail=mailbox.settings)
    await deliver(config, replace(MEMO, emails=(address, CY)))
    assert received(mailbox) == [(CY, SUBJECT), (DEFAULT_ADDRESS, SUBJECT)]
    assert sum("could not be delivered to" in text_of(each) for each in mailbox.mails) == 1
    assert [each.state for each in deliveries(config)] == ["refused", "sent", "sent"]
    assert "No such user" not in caplog.text


async def test_a_refused_default_waits_until_it_is_mended(configure, mailbox):
    mailbox.refusals[DEFAULT_ADDRESS] = "550 No such user"
    config = configure(mail=mailbox.settings)
    async with Post(config) as post:
        await post.keep(MEMO, ORIGIN, None, 8000)
        await failed(config, times=2)
    assert deliveries(config)[0].error.endswith("refused the recipient (550): No such user")
    async with Post(configure(mail=mailbox.settings | {"to": BO})):
        await settled(config)
    assert received(mailbox) == [(BO, SUBJECT)]


async def test_what_was_never_sent_is_replaced_or_dropped(configure, mailbox):
    config = configure(hold=600, mail=mailbox.settings)
    unfinished = replace(MEMO, number=2, state=MemoState.UNFINISHED, emails=(BO,))
    async with Post(config) as post:
        for memo in (MEMO, unfinished, WITHDRAWN, replace(MEMO, number=2, emails=(CY,))):
            await post.keep(memo, ORIGIN, None, 8000)
    await deliver(config, WITHDRAWN)
    assert received(mailbox) == [(CY, SUBJECT)]
    assert [each.memo.state for each in stored(config)] == ["withdrawn", "complete"]


async def test_a_withdrawal_during_an_outage_sends_nothing(configure):
    config = configure(mail=(down := Mailbox()).settings)
    async with Post(config) as post:
        await post.keep(MEMO, ORIGIN, None, 8000)
        await failed(config)
        await post.keep(WITHDRAWN, ORIGIN, None, 8000)
        await settled(config)
    assert (deliveries(config), down.mails) == ([], [])


async def test_what_was_sent_is_followed_up_once_for_each_change(configure, mailbox):
    unfinished = replace(MEMO, state=MemoState.UNFINISHED)
    await deliver(configure(mail=mailbox.settings), unfinished, MEMO, MEMO, WITHDRAWN)
    first, second, third = mailbox.mails
    assert first["Subject"] == "Message (unfinished) from Ann Lee, 555 0142"
    assert (second["Subject"], third["Subject"]) == (f"Updated: {SUBJECT}", WITHDRAWAL)
    assert second["In-Reply-To"] == third["In-Reply-To"] == first["Message-ID"]
    assert "The caller withdrew this." in text_of(third)


async def test_a_change_of_recipient_is_news_only_to_the_first(configure, mailbox):
    memos = [replace(MEMO, emails=(each,)) for each in (BO, CY)]
    await deliver(configure(mail=mailbox.settings), *memos)
    assert received(mailbox) == [(BO, SUBJECT), (BO, f"Updated: {SUBJECT}"), (CY, SUBJECT)]


@pytest.mark.parametrize("restart", [False, True])
async def test_a_withdrawal_while_it_is_being_sent(configure, mailbox, monkeypatch, restart):
    monkeypatch.setattr(courier, "STOPPING_SECONDS", 0)
    config = configure(mail=mailbox.settings)
    mailbox.stalls[DEFAULT_ADDRESS] = stall = asyncio.Event()
    async with Post(config) as post:
        await post.keep(MEMO, ORIGIN, None, 8000)
        await mailbox.wait_for(1)
        await post.keep(WITHDRAWN, ORIGIN, None, 8000)
        if not restart:
            stall.set()
            await settled(config)
    stall.set()
    await deliver(config, WITHDRAWN)
    assert [each["Subject"] for each in mailbox.mails] == [SUBJECT, WITHDRAWAL]


async def test_hanging_mail_holds_up_neither_the_webhook_nor_an_alert(configure, mailbox, hook):
    mailbox.stalls[BO] = stall = asyncio.Event()
    config = configure(mail=mailbox.settings, webhook={"url": hook.url})
    async with Post(config) as post:
        for number in range(6):
            await post.keep(replace(MEMO, number=number, emails=(BO,)), ORIGIN, None, 8000)
        await mailbox.wait_for(4)
        await post.keep(replace(MEMO, number=9, kind=MemoKind.URGENT), ORIGIN, None, 8000)
        assert (await mailbox.wait_for(5))[4]["Subject"].startswith("URGENT")
        await until(lambda: len(hook.requests) == 7)
        stall.set()
        await settled(config)
    assert len(mailbox.mails) == 7


async def test_an_attempt_that_hangs_is_made_again_as_the_same_mail(
    configure, mailbox, monkeypatch
):
    monkeypatch.setattr(routing, "ATTEMPT_SECONDS", 0.1)
    mailbox.stalls[DEFAULT_ADDRESS] = stall = asyncio.Event()
    async with Post(configure(mail=mailbox.settings)) as post:
        await post.keep(MEMO, ORIGIN, None, 8000)
        mails = await mailbox.wait_for(2)
        stall.set()
    assert len({(each["Message-ID"], each["Subject"]) for each in mails}) == 1


async def test_an_urgent_alert_is_not_held(configure, mailbox):
    async with Post(configure(hold=600, mail=mailbox.settings)) as post:
        await post.keep(MEMO, ORIGIN, None, 8000)
        await post.keep(replace(MEMO, number=2, kind=MemoKind.URGENT), ORIGIN, None, 8000)
        await mailbox.wait_for(1)
    assert received(mailbox) == [(DEFAULT_ADDRESS, "URGENT call from Ann Lee, 555 0142")]
