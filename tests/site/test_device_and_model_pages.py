"""A device's page opens with its picks, and a model's page says what it needs."""

import json
import re

import pytest

from markup import Html
from registry_site.answer.adviser import NO_WISHES, Adviser
from registry_site.answer.sentences import say
from registry_site.answer.speed import rough
from registry_site.catalog.build import build_catalog
from registry_site.derive.rig import Rig
from registry_site.site.build import site_files
from registry_site.site.pages.models import LONGEST_WAIT_S, least_rigs, size_classes_of
from scratch import BARE
from stocked import write_stocked_registry
from suggested import add_card, add_models, model, share


@pytest.fixture
def registry(scratch):
    add_models(scratch)
    add_card(scratch, "twin-24", 24, chip="Twin", launch_price_usd=1500)
    add_card(scratch, "twin-48", 48, chip="Twin")
    add_card(scratch, "little", 8)
    return scratch


def page(registry, address):
    return Html(registry.html(address))


def links(html):
    return [attributes["href"] for tag, attributes in html.tags if tag == "a"]


def looks(html):
    return [each["class"].split()[1] for _, each in html.tags if each.get("class", "").startswith("pick ")]


def test_a_devices_page_has_the_picks_of_the_api_with_their_steps(registry):
    html, picks = page(registry.build(), "hardware/twin-24"), registry.api("answers/twin-24.json")["picks"]
    ids = [attributes["id"] for _, attributes in html.tags if "id" in attributes]
    assert len(picks) == 3 and len(ids) == len(set(ids))
    for pick in picks:
        speed = f"~{pick['decode_tps']:g} tok/s Estimated, {pick['low']:g} to {pick['high']:g}."
        assert html.lacks(f"{pick['model']} {speed}", " ".join(pick["start"]["shell"].split())) == []
        assert f"#steps-{pick['role']}" in links(html) and f"steps-{pick['role']}" in ids
    assert {"../../hardware/twin-48/", "../../?rig=twin-24"} <= set(links(html))
    assert "../../hardware/little/" not in links(html)


def test_a_devices_page_says_what_system_memory_it_assumes(registry):
    registry.build()
    assert page(registry, "hardware/twin-24").lacks("one card and 32 GB of system memory") == []
    assert page(registry, "hardware/little").lacks("one card and 16 GB of system memory") == []
    assert page(registry, "hardware/mac").lacks("Its 48 GB are shared", "36 GiB") == []


def test_measured_adapted_and_suggested_picks_are_marked_apart(registry):
    share(registry, "-c 131072 -ngl 99", hardware="twin-48", speed=33)
    registry.write("models/huge.yaml", "name: huge\n")
    registry.build()
    measured, adapted = page(registry, "hardware/twin-48"), page(registry, "hardware/twin-24")
    assert looks(measured) == ["basis-measured", "basis-suggested"]
    assert looks(adapted) == ["basis-adapted", "basis-suggested"]
    assert measured.lacks("Measured large 33 tok/s Measured on twin-48: 1 request", "the file is unconfirmed") == []
    assert adapted.lacks("Adapted large ~", "-c 65536") == []
    assert "chat can be slower" not in measured.text


def test_a_pick_warns_where_speculation_may_have_raised_its_speed(registry):
    share(registry, "-c 32768 -ngl 99", speed=50, serving={"speculative": "mtp"})
    assert (
        page(registry.build(), "hardware/twin-24").lacks("50 tok/s Measured on twin-24", "Speculative decoding may")
        == []
    )


def test_a_device_with_no_pick_says_so(scratch):
    assert page(scratch.build(), "hardware/card").lacks("There is no pick") == []


def test_very_long_steps_are_not_repeated_on_each_device(registry):
    share(registry, f"-c 32768 -ngl 99 --alias {'long' * 2000}", speed=33)
    html = page(registry.build(), "hardware/twin-24")
    assert html.lacks("find --hardware twin-24 --model large") == [] and "longlong" not in html.text


def test_a_devices_page_its_json_and_the_list_share_one_answer(registry, empty_cache, monkeypatch):
    asked, answer = [], Adviser.answer
    monkeypatch.setattr(Adviser, "answer", lambda self, rig, most: asked.append(rig.id) or answer(self, rig, most=most))
    catalog = registry.catalog()
    for name, render in site_files(catalog).items():
        if name.startswith(("hardware/", "api/v1/answers/")):
            render()
    assert asked == list(catalog.hardware)


def test_a_models_page_gives_each_download_its_memory_and_steps(registry):
    html = page(registry.build(), "models/large")
    # 16.37 GB are 15.2 GiB. The cache takes 0.5 GiB at 8K, and the engine 1.
    row = "Q4_K_M Unconfirmed GGUF, for llama.cpp, 16.4 GB to fetch 16.7 GiB at 8K 18.2 GiB at 32K"
    assert html.lacks(row, "large-Q8_0.gguf", "ollama pull large:q4", "mlx_lm.server", "only on Apple hardware") == []
    assert html.text.count("Download and start") == 5 + len(looks(html))
    assert "not complete" not in html.text


def test_what_the_host_answered_confirms_or_removes_a_download(registry):
    tags = {"large:q4": {"state": "gone"}, "small:q4": {"state": "present"}}
    answers = {tag: answer | {"checked": "2026-01-01"} for tag, answer in tags.items()}
    registry.write("upstream.json", json.dumps({"format": 1, "ollama": answers}))
    assert "large:q4" not in page(registry.build(), "models/large").text
    assert page(registry, "models/small").lacks("Q4_K_M Ollama") == []


def test_few_of_very_many_downloads_have_steps(scratch):
    download = "&d {format: gguf, quantization: Q4_K_M, repo: a/dense, file: b.gguf, size_gb: 5}"
    scratch.write("models/dense.yaml", scratch.read("models/dense.yaml") + f"downloads: [{download}{', *d' * 199}]\n")
    assert scratch.build().html("models/dense").count('<div class="way" id="download') == 24


def test_the_least_machine_has_the_least_memory_and_then_the_lowest_price(registry):
    add_card(registry, "too-slow", 24, bandwidth_gb_s=100, launch_price_usd=100)
    add_card(registry, "cheap", 24, bandwidth_gb_s=500, launch_price_usd=1200)
    add_card(registry, "odd", 22, name="odd (modded)")
    add_card(registry, "larger", 32, launch_price_usd=300)
    html = page(registry.build(), "models/large")
    assert html.lacks("cheap 24 GB, with 32 GB of system memory. The card cost US$1,200 at launch.") == []
    assert page(registry, "models/small").lacks("Test Mac 48GB 48 GB. We have no launch price") == []
    assert page(registry, "models/dense").lacks("We know of no complete steps", "We list no download") == []


def test_passing_over_devices_finds_what_trying_them_all_finds(tmp_path):
    catalog = build_catalog(write_stocked_registry(tmp_path / "registry")).catalog
    whole, by_kind = (
        Adviser(catalog.rows, catalog.models, catalog.hardware, catalog.recipe),
        size_classes_of(catalog.hardware.values()),
    )
    options = {id: whole.options(Rig.of(id, device, ram_gb=64), NO_WISHES) for id, device in catalog.hardware.items()}
    found = {}
    rule = whole.rule(NO_WISHES)
    for id, row in catalog.models.items():
        if row.max_context < rule.exchange.least:
            continue
        rows = catalog.by_model[id]
        good = {
            device
            for device, each in options.items()
            if any(
                rule.is_pickable(option)
                and rule.is_good(option)
                and (option.was_run_here or option.wait_s <= LONGEST_WAIT_S)
                for option in each.get(id, ())
            )
        }
        each_kind = (
            [device for size_class in of_a_kind for device in size_class.devices if device.id in good]
            for of_a_kind in by_kind
        )
        alone = Adviser(rows, {id: row}, catalog.hardware, catalog.recipe)
        found[id] = [rig.device for rig, _ in least_rigs(alone, row, by_kind, {each.hardware.id for each in rows})]
        assert found[id] == [devices[0] for devices in each_kind if devices]
    assert sum(map(bool, found.values())) > 5


def test_the_model_list_ranks_by_capability_and_gives_memory(registry):
    score = "{index: I, value: 118, estimated: true, source: 'https://example.org/'}"
    registry.write("models/dense.yaml", registry.read("models/dense.yaml") + f"scores: [{score}]\n")
    listed = re.findall(r"<tr data-names.*", registry.build().html("models"))
    assert " ".join(Html(row).text.split()[0] for row in listed) == "coder huge large sparse Dense small unscored"
    assert Html(listed[2]).text.startswith("large 27B (dense) 140 15.6 ")
    assert Html(listed[4]).text.startswith("Dense 8B 8B (dense) ~118 – ")


def test_the_device_list_is_one_page_in_groups(scratch):
    for number in range(100):
        add_card(scratch, f"r{number}", 8, vendor="amd")
    html = scratch.build().html("hardware")
    assert re.findall("<h2>(.*)</h2>", html) == ["NVIDIA cards", "AMD cards", "Apple"]
    assert re.findall(r'href="../hardware/r(\d+)/"', html) == [str(number) for number in range(100)]


def test_a_pick_that_pulls_a_tag_names_its_digest_wherever_it_is_shown(registry):
    launch = {"command": ["ollama", "serve"], "env": {"OLLAMA_CONTEXT_LENGTH": "32768"}}
    weights = [{"tag": "large:q4", "digest": "0123456789ab", "size_gb": 16.4}]
    share(registry, "", engine="ollama", speed=41, launch=launch, weights=weights, quantization="Q4_K_M")
    assert page(registry.build(), "hardware/twin-24").lacks("must show the ID 0123456789ab") == []
    assert "must show the ID `0123456789ab`" in registry.cli("find", "--hardware", "twin-24", "--model", "large").stdout


def test_a_devices_page_says_why_a_pick_is_missing_and_what_its_speeds_assume(registry):
    add_card(registry, "roomy", 96, bandwidth_gb_s=None)
    registry.write("models/small.yaml", "name: small\n")
    registry.build()
    remarks = [say("no_strongest"), say("no_bandwidth")]
    assert [pick["role"] for pick in registry.api("answers/roomy.json")["picks"]] == ["best"]
    assert page(registry, "hardware/roomy").lacks(*remarks) == []
    assert page(registry, "hardware/twin-24").lacks(*remarks) == remarks


def test_a_devices_chart_holds_its_timed_recipes_whether_or_not_their_models_have_a_score(registry):
    for id in ("large", "small", "unscored"):
        registry.write(f"recipes/{id}.yaml", BARE.replace("dense", id))
        registry.write(f"measurements/{id}/a.yaml", "author: a\npoints: [{concurrency: 1, decode_tps: 9}]\n")
    assert registry.build().html("hardware/card").count('<circle class="dot"') == 3


def test_the_least_machine_may_be_a_small_card_with_more_system_memory(registry):
    registry.write("models/wide.yaml", json.dumps(model("wide", 80, 145, 2)))
    assert page(registry.build(), "models/wide").lacks("little 8 GB, with 64 GB of system memory") == []
    assert page(registry, "models/small").lacks("little 8 GB, with 16 GB of system memory") == []


def test_a_model_with_a_short_context_has_a_least_machine(registry):
    registry.write("models/old.yaml", json.dumps(model("old", 7, 90, max_context=4096)))
    assert page(registry.build(), "models/old").lacks("little 8 GB, with 16 GB", "4K context") == []


def test_the_device_list_gives_the_best_pick_and_what_the_price_bought(registry):
    add_card(registry, "box", 64, kind="unified", launch_price_usd=2000, priced_as="Box Mini, 1TB")
    html, pick = page(registry.build(), "hardware"), registry.api("answers/twin-24.json")["picks"][0]
    figures = f"{pick['model']} {pick['quantization']} ~{pick['intelligence']:g} ~{pick['decode_tps']:g}"
    assert html.lacks(f"twin-24 24 GB, 700 GB/s {figures} US$1,500 the card alone", "US$2,000 Box Mini, 1TB") == []
    assert html.lacks("Launch prices are not today's") == []


def test_a_pick_says_what_it_gains_or_gives_up_against_another(registry):
    html = page(registry.build(), "hardware/twin-24")
    lesser, abler = sorted(registry.api("answers/twin-24.json")["picks"][:2], key=lambda pick: pick["intelligence"])
    points = f"{round(abler['intelligence'] - lesser['intelligence'], 1):g} in intelligence"
    short, long = (f"{rough(1000 / pick['prefill_tps'] + 600 / pick['decode_tps']):g}" for pick in (lesser, abler))
    assert float(long) < abler["wait_s"] - 1, "the ranking's doubts are no part of the time"
    gains = f"Against {lesser['model']}, it gains {points}, and takes about {long} s for a reply, not {short}."
    gives_up = f"Against {abler['model']}, it takes about {short} s for a reply, not {long}, and gives up {points}."
    assert html.lacks(gains, gives_up) == []
