import pytest_asyncio
from lab.site import INSTALLED, Site


@pytest_asyncio.fixture(scope="package", loop_scope="session")
async def site(tmp_path_factory):
    async with Site(tmp_path_factory.mktemp("site")).running(INSTALLED) as running:
        yield running
    assert "Traceback" not in running.server.log
