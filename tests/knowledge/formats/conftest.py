import pytest

from bridge.knowledge.documents import read_folder


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def read(english, tmp_path_factory):
    def read(name, content):
        folder = tmp_path_factory.mktemp("documents")
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        reading = read_folder(folder, english)
        reading.mistakes = [each.removeprefix(f"{folder}/") for each in reading.mistakes]
        return reading

    return read


@pytest.fixture(scope="session")
def said(read):
    """The passages of a file that has no mistake."""

    def said(name, content):
        reading = read(name, content)
        assert reading.mistakes == []
        return [str(passage) for passage in reading.passages]

    return said
