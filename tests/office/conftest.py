import pytest


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("office") / "sheet.csv"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
