"""The scenario of test_two_hosts.py. It must be started in a network namespace of its own."""

import asyncio
import contextlib
import signal
import subprocess
import sys
from pathlib import Path

from lab.numbers import DESK, FALLBACK, LETTINGS, SCREENED
from lab.processes import is_running, wait_until
from lab.site import GENERATED, INSTALLED, Site, on_each

PBX, SERVER, STRANGER = "10.77.0.1", "10.77.0.2", "10.77.0.3"


def run(command, under=()):
    subprocess.run([*under, *command.split()], check=True)


@contextlib.contextmanager
def other_host():
    """Gives the command that runs a program there."""
    assert "10." not in subprocess.check_output(["ip", "address"], text=True)
    holder = subprocess.Popen(["unshare", "--net", "sleep", "300"])
    try:
        theirs, ours = Path(f"/proc/{holder.pid}/ns/net"), Path("/proc/self/ns/net").readlink()
        wait_until(lambda: theirs.readlink() != ours, lambda: "no namespace was made")
        there = ["nsenter", f"--net={theirs}"]
        run(f"ip link add near type veth peer name far netns {holder.pid}")
        for address, device, under in ((PBX, "near", ()), (SERVER, "far", there)):
            run(f"ip address add {address}/24 dev {device}", under)
            run(f"ip link set {device} up", under)
            run("ip link set lo up", under)
        run(f"ip address add {STRANGER}/24 dev near")
        Path("/proc/sys/net/ipv4/tcp_syn_retries").write_text("2")  # as docs/other-host.md says
        yield there
    finally:
        holder.kill()


async def a_warm_transfer_crosses(site):
    async def call(adapter):
        caller = await site.greeted(adapter, SCREENED)
        await caller.press("0")
        person = await caller.rings(LETTINGS)
        person.dialog.answer()
        await person.hears_a_sound()
        await person.press("1")
        await caller.talks_with(person)

    await on_each(INSTALLED, call)


async def a_stranger_is_refused(site):
    listen = site.config.listen
    for port in (listen.agi_port, listen.audiosocket_port, listen.esl_port):
        reader, _ = await asyncio.open_connection(SERVER, port, local_addr=(STRANGER, 0))
        with contextlib.suppress(ConnectionError):
            assert await reader.read() == b""
        await asyncio.to_thread(site.server.wait_for, f"{STRANGER}, on {SERVER}:{port}, is not in")


async def all_reach_the_fallback(site, fail, mend, newcomers):
    """The callers stay with their people once the fault is over, and new calls work again."""

    async def rescued(caller):
        person = await caller.rings(FALLBACK)
        person.dialog.answer()
        return person

    callers = list((await on_each(GENERATED, site.greeted)).values())
    fail()
    try:
        callers += [await site.dial(adapter, DESK) for adapter in newcomers]
        people = await asyncio.gather(*map(rescued, callers))
    finally:
        mend()
    await asyncio.gather(
        *(each.talks_with(person) for each, person in zip(callers, people, strict=True))
    )


async def main(folder):
    with other_host() as there:
        async with Site(folder, SERVER, PBX).running(INSTALLED, there) as site:
            server = site.server
            await a_warm_transfer_crosses(site)
            print("crossed")
            await a_stranger_is_refused(site)
            print("refused")
            # Packets to a wrong hardware address vanish, with no error for either end.
            wrong = "lladdr 02:00:00:00:00:01 nud permanent"
            await all_reach_the_fallback(
                site,
                lambda: run(f"ip neighbour replace {SERVER} dev near {wrong}"),
                lambda: run(f"ip neighbour delete {SERVER} dev near"),
                newcomers=GENERATED,
            )
            print("cut")
            await all_reach_the_fallback(
                site,
                lambda: server.process.send_signal(signal.SIGSTOP),
                lambda: server.process.send_signal(signal.SIGCONT),
                newcomers=GENERATED,
            )
            print("frozen")
            workers = server.workers
            await all_reach_the_fallback(site, server.process.terminate, lambda: None, [])
            assert server.process.wait(60) == 0
            assert workers and not any(map(is_running, workers))
            assert "Traceback" not in server.log, server.log
            print("stopped")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
