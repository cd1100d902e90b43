"""A take from a digital piano, and what its spots really play."""

from playwright.sync_api import expect

from inference.readers.midi import read_midi
from tests.browser.ears import forget, listen, pitches
from tests.browser.people import check
from tests.scores import etude
from tests.takes import playing

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PIANO = """
window.keys = Object.assign(new EventTarget(), { id: "keys", open: async () => {} });
navigator.requestMIDIAccess = async () =>
  Object.assign(new EventTarget(), { inputs: new Map([["keys", keys]]) });
"""
PLAY = """(messages) => {
  const start = performance.now();
  for (const [seconds, ...data] of messages) {
    const event = Object.assign(new Event("midimessage"), { data });
    Object.defineProperty(event, "timeStamp", { value: start + 1000 * seconds });
    keys.dispatchEvent(event);
  }
}"""
# Safari keeps a context silent unless it was made in a tap.
COUNT_LATE_CONTEXTS = """() => {
  window.late = 0;
  window.AudioContext = class extends AudioContext {
    constructor() {
      super();
      if (window.event?.type !== "click") late++;
    }
  };
}"""


def messages_of(notes):
    """With the pedal down for the first two seconds, and a piano's signs of life."""
    keys = zip(notes.onset.tolist(), notes.offset.tolist(), notes.pitch.tolist(), strict=True)
    pairs = [([on, 0x90, pitch, 70], [off - 0.01, 0x90, pitch, 0]) for on, off, pitch in keys]
    pedal = [[0, 0xB0, 64, 127], [1.9, 0xB0, 64, 0], [1, 0xFE]]
    return sorted([*pedal, *(each for pair in pairs for each in pair)])


def test_a_digital_pianos_take_outlives_a_failed_send_and_its_spot_plays(visitor, tmp_path):
    page = listen(visitor(**PHONE))
    page.add_init_script(PIANO)
    page.goto("/takes/")
    score = {"name": "etude.musicxml", "mimeType": "text/xml", "buffer": etude().encode()}
    page.set_input_files("#reference-file", score)
    page.get_by_role("button", name="Use this file").click()
    page.get_by_role("button", name="Use a digital piano").click()
    expect(page.get_by_role("button", name="Play when you are ready")).to_be_visible()
    notes = playing(stops=[6], slower=0.5)
    page.evaluate(PLAY, messages_of(notes))
    page.route("**/takes/", lambda route: route.abort(), times=1)
    page.get_by_role("button", name=f"Stop and send ({len(notes)} notes)").click()

    with page.expect_download() as saving:
        page.get_by_role("link", name="Save your take").click()
    saving.value.save_as(saved := tmp_path / "take.mid")
    assert read_midi(saved).pitch.tolist() == notes.pitch.tolist()
    assert read_midi(saved, pedal=True).offset[0] - read_midi(saved).offset[0] > 0.8
    page.get_by_role("button", name="Try again").click()

    expect(page.locator(".spot")).to_contain_text("bars 5 and 6")
    expect(page.locator(".spot .system .marked:visible").first).to_be_visible()
    check(page)
    page.evaluate(COUNT_LATE_CONTEXTS)
    page.get_by_role("button", name="Take, then score").click()
    expect(page.locator("[data-playing=reference]")).to_be_visible()
    of_the_score = playing(5, 6).pitch.tolist()
    expect(page.locator("[data-playing]")).to_have_count(0)
    heard = pitches(page, page.evaluate("sources.length"))
    assert heard[-len(of_the_score) :] == of_the_score
    assert of_the_score[2] in heard[: -len(of_the_score)]  # the take came first
    assert page.evaluate("late") == 0

    forget(page)
    page.get_by_label("Place in the take").fill("10")
    expect(page.locator("#comments [name=at]")).to_have_value("0:10")
    page.get_by_role("button", name="Play the take").click()
    assert pitches(page, 1)[0] in notes.pitch[abs(notes.onset - 10) < 0.6]
    page.get_by_label("Comment", exact=True).focus()
    expect(page.locator("[data-playing]")).to_have_count(0)

    page.add_init_script("navigator.requestMIDIAccess = undefined")
    page.reload()
    expect(page.get_by_role("button", name="Choose a file")).to_be_visible()
    expect(page.get_by_role("button", name="Use a digital piano")).to_be_hidden()
