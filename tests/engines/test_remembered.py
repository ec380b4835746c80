import numpy as np
import pytest

from bridge.engines.remembered import remembering


@pytest.mark.parametrize(("writable", "computed"), [(True, ["ab", "ab"]), (False, ["ab"] * 3)])
def test_work_is_done_again_only_for_another_model_or_with_no_cache(
    tmp_path, monkeypatch, writable, computed
):
    model, asked = tmp_path / "model", []
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path if writable else model))

    def compute(texts):
        asked.extend(texts)
        return [np.full(3, len(text), np.float32) for text in texts]

    for weights in ("old", None, "newer"):
        if weights:
            model.write_text(weights)
        assert remembering(compute, model)(["ab"])[0].tolist() == [2, 2, 2]
    assert asked == computed
