"""The inspect page in a real browser."""

from collections import Counter

import pytest

from support.helpers import HOSTILE, dialforge, rewrite_rows, rows_of


@pytest.fixture
def visit(open_page, tmp_path):
    def visit(folder):
        dialforge("inspect", folder, "--out", tmp_path / "page.html")
        return open_page(tmp_path / "page.html")

    return visit


def test_pairs_stand_side_by_side_and_overlays_toggle_onto_their_labels(visit, triplets):
    page, row = visit(triplets), rows_of(triplets)[0]
    assert page.locator(".card").count() == 40
    assert page.evaluate("[...document.images].every(image => image.naturalWidth === 128)")
    card = page.locator(".card").first
    boxes = [image.bounding_box() for image in card.locator("img").all()]
    assert len({box["y"] for box in boxes}) == 1 and boxes[0]["x"] < boxes[1]["x"] < boxes[2]["x"]
    assert card.locator(".answer").all_inner_texts() == [
        row[role]["answer"] for role in ("anchor", "positive", "negative")
    ]

    for name in ("pointers", "ticks", "box"):
        layer = card.locator(f"g.{name}").first
        assert not layer.is_visible()
        page.check(f"input[name={name}]")
        assert layer.is_visible()
    drawn, scale = card.locator("rect").first.bounding_box(), boxes[0]["width"] / 128
    assert drawn["x"] - boxes[0]["x"] == pytest.approx(row["anchor"]["bbox"][0] * scale, abs=4)
    page.uncheck("input[name=box]")
    assert not card.locator("g.box").first.is_visible()


def test_texts_and_masks_are_drawn_over_the_picture(visit, masked_gauges):
    page, row = visit(masked_gauges), rows_of(masked_gauges)[0]
    card = page.locator(".card").first
    page.check("input[name=texts]")
    assert card.locator("g.texts text").all_text_contents() == [text["text"] for text in row["objects"][0]["texts"]]
    plain = card.screenshot()
    page.check("input[name=masks]")
    assert card.locator("g.masks image").bounding_box() == pytest.approx(card.locator("img").bounding_box(), abs=1)
    assert card.screenshot() != plain


def test_filters_and_histograms_agree_with_the_rows(visit, gauges):
    page, rows = visit(gauges), rows_of(gauges)
    buckets = Counter(row["illum_bucket"] for row in rows)
    page.select_option("select[name=illum_bucket]", "mild")
    assert page.locator(".card:visible").count() == buckets["mild"] < 48
    page.fill("input[name=answer]", "no such answer")
    assert page.inner_text("#shown").startswith("0 of")

    titles = (
        page.locator(".histogram", has_text="yaw_deg")
        .locator(".bar")
        .evaluate_all("bars => bars.map(bar => bar.title)")
    )
    shown = {int(start.removeprefix("from ")): int(size) for start, size in (title.split(": ") for title in titles)}
    assert +Counter(shown) == Counter(row["appearance"]["yaw_deg"] // 5 * 5 for row in rows)


def test_text_from_data_stays_text(visit, gauges, tmp_path):
    page = visit(
        rewrite_rows(gauges, tmp_path / "set", [dict.fromkeys(("id", "unit", "family", "rationale"), HOSTILE)])
    )
    assert page.locator("#injected").count() == 0 and page.title() == "gauge_combined"
    assert page.locator(".answer").first.inner_text().endswith(HOSTILE)
    page.select_option("select[name=family]", HOSTILE)
    assert page.locator(".card:visible").count() == 1
