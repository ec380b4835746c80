import json
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright
from report_samples import A_HERTZ, B_HERTZ, CALLER_HERTZ, call, comparison, endpoint

from bridge.engines.models.choice import ModelChoice
from bridge.harness.heard import Difference, Side
from bridge.harness.report import publish
from bridge.harness.report.exchange import take_verdicts
from bridge.harness.report.page import read_report, write_report
from bridge.harness.report.panel import panel

HOSTILE = '</script><!--<script>window.ran=1</script><img src=x onerror="window.ran=1">{{7*7}}'

# Plays a quarter of a second, and gives the pitch that came out in each ear.
LISTEN = """async (player) => {
  const context = (window.context ??= new AudioContext());
  if (!player.ears) {
    const splitter = context.createMediaElementSource(player).connect(
      context.createChannelSplitter(2));
    player.ears = [0, 1].map((ear) => splitter.connect(
      new AnalyserNode(context, {fftSize: 4096, smoothingTimeConstant: 0}), ear));
  }
  await context.resume();
  await player.play();
  while (player.currentTime < 0.25) await new Promise((go) => setTimeout(go, 20));
  const pitches = player.ears.map((ear) => {
    const levels = new Float32Array(ear.frequencyBinCount);
    ear.getFloatFrequencyData(levels);
    return levels.indexOf(Math.max(...levels)) * context.sampleRate / ear.fftSize;
  });
  player.pause();
  return pitches.map((hertz) => Math.round(hertz / 100) * 100);
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails a test in which the page asks for anything but itself, or has an error."""
    with browser.new_context() as context:
        page, requests, errors = context.new_page(), [], []
        page.set_default_timeout(15_000)
        context.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        yield page
    assert [url for url in requests if not url.startswith("blob:") and "/r.html" not in url] == []
    assert errors == []


@pytest.fixture
def report(tmp_path):
    publish(comparison(3), tmp_path / "r.html", [], ModelChoice(), lambda _: None)
    return tmp_path / "r.html"


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).press("Enter")


def score(page, choice):
    page.get_by_role("radio", name=choice, exact=True).press("Space")
    press(page, "Next")


def saved(page, report):
    with page.expect_download() as download:
        press(page, "Save verdicts")
    dossier = read_report(report)
    take_verdicts(dossier, download.value.path())
    return panel(dossier).tallies[0]


def test_a_listener_hears_each_side_blind_and_gets_the_key_only_at_the_end(page, report):
    page.goto(report.as_uri())
    press(page, "Listen first")
    for number in (1, 2, 3):
        expect(page.locator("#position")).to_have_text(f"Pair {number} of 3: scenario 0")
        expect(page.locator("#open-key")).to_be_disabled()
        expect(page.locator("#key td")).to_have_count(0)
        shown = page.locator("body").aria_snapshot()
        assert not [word for word in ("new.toml", "old.toml", "nine", "better") if word in shown]
        heard = {side: page.locator(f"#call-{side.lower()}").evaluate(LISTEN) for side in "XY"}
        assert sorted(heard.values()) == [[CALLER_HERTZ, A_HERTZ], [CALLER_HERTZ, B_HERTZ]]
        score(page, min(heard, key=heard.get))
        if number == 1:
            page.reload()
    expect(page.locator("#open-key")).to_be_focused()
    page.keyboard.press("Enter")
    page.reload()
    expect(page.locator("#key")).to_contain_text("A (new.toml) in 3, B (old.toml) in 0")
    expect(page.get_by_role("radio", name="Tie")).to_be_disabled()
    page.get_by_label("Your name").fill("Ada")
    tally = saved(page, report)
    assert (tally.judgement.judge, tally.score().counts, tally.flags) == ("Ada", {"A": 3}, [])


def test_scores_given_after_a_look_at_the_results_are_not_blind(page, report):
    page.goto(f"{report.as_uri()}#listening")
    score(page, "Tie")
    press(page, "1 Counts")
    expect(page.locator("#gate")).to_be_visible()
    expect(page.locator("#counts")).to_be_hidden()
    press(page, "Open the results anyway")
    expect(page.locator("#counts")).to_be_visible()
    press(page, "3 Listening")
    score(page, "Tie")
    assert saved(page, report).flags == ["Not blind: gave 1 of 2 verdicts after seeing results."]
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Start again")
    expect(page.locator("#progress")).to_contain_text("0 of 3")


def test_the_counts_show_verdicts_failures_and_transcripts_that_play(page, tmp_path):
    compared = comparison(1)
    pair = compared.pairs[0]
    pairs = (replace(pair, b=replace(pair.b, out_of_step_at=2.5)),)
    publish(replace(compared, pairs=pairs), tmp_path / "r.html", [], ModelChoice(), lambda _: None)
    page.goto((tmp_path / "r.html").as_uri())
    press(page, "Read the results")
    expect(page.locator("#differences td")).to_have_text(
        ["0.00", "1.00", "A is better", "500 ms", "\N{EN DASH}", "within the noise"]
    )
    expect(page.locator("#failures")).to_have_text("B scenario 0, repeat 1: never said nine")
    for summary in page.locator("#counts summary").all():
        summary.press("Enter")
    expect(page.locator(".scenario td")).to_have_text(["0.00", "1.00", "500 ms", "3000 ms"])
    b = page.locator(".call").last
    expect(b.locator("li")).to_contain_text(
        ["When do you open?", "From 2.5 s on", "after 3.0 s of silence I understand."]
    )
    assert b.locator("audio").evaluate(LISTEN) == [CALLER_HERTZ, B_HERTZ]
    page.locator(".call").first.get_by_role("button").last.click()
    assert page.locator(".call audio").first.evaluate("player => player.currentTime") >= 1.5


def test_hostile_text_stays_text_and_fits_a_phone(page, tmp_path):
    text, path = HOSTILE + "w" * 80, tmp_path / "r.html"
    compared = comparison(1)
    said = call(text, 1, compared.pairs[0].a.wav, failures=(text,), counts={HOSTILE: 1})
    compared = replace(
        compared,
        a=Side(text, text),
        pairs=(replace(compared.pairs[0], scenario=text, a=said),),
        differences=(Difference(HOSTILE, HOSTILE, "ms", 1, 1, "same"),),
        method=text,
    )
    with endpoint(lambda _: (404, text)) as (url, _):
        publish(compared, path, [f"{url}#{text}"], ModelChoice(), lambda _: None)
    dossier = read_report(path)
    assert dossier.comparison.method == text
    verdict = {"id": dossier.for_judges[0].id, "judge": text, "scores": {"rhythm": "X"}}
    (tmp_path / "verdicts").write_text(json.dumps(verdict | {"note": text}))
    take_verdicts(dossier, tmp_path / "verdicts")
    write_report(dossier, path)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{path.as_uri()}#listening")
    score(page, "X")
    press(page, "Open the key")
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    for view, times in (("Listening", 3), ("Counts", 12), ("Judges", 9)):
        press(page, view)
        section = page.locator(f"#{view.lower()}")
        expect(section).to_be_visible()
        assert section.inner_text().count(HOSTILE) == times
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [
        None,
        0,
        2,
    ]
