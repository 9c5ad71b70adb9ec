import json
import posixpath
import re
from pathlib import Path
from urllib.parse import urlsplit

from markup import Html
from scratch import BARE, DIGEST, PINNED, REVISION


def page(scratch, address="recipes/x"):
    return Html(scratch.build().html(address))


def test_every_link_resolves_under_a_sub_path_and_nothing_loads_from_elsewhere(frozen_site):
    for file in frozen_site.rglob("index.html"):
        html = Html(file.read_text())
        ids = {attributes.get("id") for _, attributes in html.tags}
        assert "None" not in html.text.split()
        for tag, attributes in html.tags:
            link = urlsplit(attributes.get("href", attributes.get("src", "")))
            if link.scheme:
                assert tag == "a" or attributes["rel"] == "canonical"
            elif link.path:
                target = frozen_site / posixpath.normpath(f"{file.parent.relative_to(frozen_site)}/{link.path}")
                assert not link.path.startswith("/")
                assert target.is_file() or (target / "index.html").is_file(), (file, link)
            elif link.fragment:
                assert link.fragment in ids, (file, link)


def test_every_section_of_the_method_that_a_template_names_exists(frozen_site):
    templates = (Path(__file__).parents[2] / "templates").rglob("*.html")
    named = {name for file in templates for name in re.findall(r"method/#([\w-]+)", file.read_text())}
    assert set() < named <= set(re.findall(r'id="([^"]+)"', (frozen_site / "method/index.html").read_text()))


def test_the_404_page_works_at_any_depth(frozen_site):
    links = [
        attributes["href"]
        for _, attributes in Html((frozen_site / "404.html").read_text()).tags
        if "href" in attributes
    ]
    assert "https://example.org/team/registry/hardware/" in links
    assert all(link.startswith(("https://", "/team/registry/static/", "#")) for link in links)


def test_a_candidate_shows_its_command_and_says_that_run_is_not_offered(scratch):
    scratch.write("recipes/x.yaml", PINNED + "unknown: {serving.kv_cache_tokens: not-published}\n")
    shown = [
        "Steps to try",
        "as it was observed",
        "Run is not offered",
        "5 of 7 checks",
        "No sourced measurements",
        DIGEST,
        REVISION,
    ]
    shown += ["No independent value", "The longest request", "serving.kv_cache_tokens: not published", "read and write"]
    assert page(scratch).lacks(*shown) == []


def test_a_validated_recipe_offers_run_after_its_caveats(scratch):
    scratch.write("recipes/x.yaml", PINNED.replace("8192]", "8192, --trust-remote-code]"))
    scratch.measure()
    text = page(scratch).text
    assert "Run is not offered" not in text
    assert text.index("Download and start") < text.rindex("Remote code") < text.index("127.0.0.1:8000:8000")


def test_totals_suspects_and_stale_runs_are_told_apart(scratch):
    scratch.write("recipes/x.yaml", PINNED)
    points = (
        "[{concurrency: 8, decode_tps_total: 320}, {concurrency: 1, decode_tps: 999}, {concurrency: 1, decode_tps: 60}]"
    )
    scratch.write("measurements/x/a.yaml", f"author: a\nchecks: {{chat: false}}\npoints: {points}\n")
    scratch.write("measurements/x/b.yaml", f"author: b\nfingerprint: v1-{'0' * 20}\npoints: [{{decode_tps: 70}}]\n")
    shown = ["60 tok/s everyday", "320 about 40 per stream", "Suspect 999 tok/s", "Unbound", "1 stale measurement"]
    assert page(scratch).lacks(*shown, "Failed tests", "Chat failed") == []


def test_a_servers_name_for_another_model_stays_text(scratch):
    scratch.write("recipes/x.yaml", PINNED)
    scratch.write("measurements/x/a.yaml", "author: a\nserved_model: <b>other-70b\npoints: [{decode_tps: 9}]\n")
    assert page(scratch).lacks("something else: <b>other-70b is not named like") == []


def test_an_approximate_speed_is_marked_wherever_it_is_shown(scratch):
    scratch.write("recipes/x.yaml", BARE)
    scratch.write("measurements/x/a.yaml", "author: a\npoints: [{concurrency: 1, decode_tps: 21, approximate: true}]\n")
    assert [page(scratch, address).lacks("≈21 tok/s") for address in ("recipes/x", "recipes")] == [[], []]


def test_an_unpinned_image_shows_when_it_last_ran_without_failures(scratch):
    scratch.write("recipes/x.yaml", PINNED.replace(f"@{DIGEST}", ":latest") + "date: 2026-03-03\n")
    assert "last reported" not in page(scratch).text
    for month, failed in [(1, 0), (2, 5)]:
        run = f"author: a\ndate: 2026-0{month}-01\npoints: [{{decode_tps: 21, failed: {failed}}}]\n"
        scratch.write(f"measurements/x/m{month}.yaml", run)
    assert page(scratch).lacks("last reported to run on 1 Jan 2026") == []


def test_a_page_and_a_recipe_hold_only_so_many_points(scratch):
    scratch.write("recipes/x.yaml", BARE)
    full = f"author: a\npoints: [&p {{decode_tps: 10}}{', *p' * 4999}]\n"
    for number in range(2):
        scratch.write(f"measurements/x/m{number}.yaml", full)
    assert page(scratch).lacks("The JSON holds 1 more") == []
    for number in range(2, 40):
        scratch.write(f"measurements/x/m{number}.yaml", full)
    assert ["50,000 points" in problem.message for problem in scratch.problems()] == [True]


def test_the_run_command_of_a_recipes_page_reads_that_site(scratch):
    scratch.write("recipes/x.yaml", PINNED)
    scratch.measure()
    assert "run x --from URL</code> does the same, with this site" in scratch.build().html("recipes/x")
    page = scratch.build("--base-url", "https://example.org/team").html("recipes/x")
    assert "run x --from https://example.org/team/</code> does the same." in page


def test_a_base_url_cannot_have_a_query(scratch):
    assert "no ? or #" in scratch.cli("build", "--base-url", "https://example.org/?a", expect=2).stderr


def test_speeds_without_a_ceiling_are_called_unchecked(scratch):
    scratch.write("models/dense.yaml", "name: Dense\n")
    scratch.write("recipes/x.yaml", BARE)
    scratch.write("measurements/x/a.yaml", "author: a\npoints: [{concurrency: 1, decode_tps: 9000}]\n")
    assert page(scratch).lacks("unchecked") == []


def test_pruned_weights_never_show_the_originals_score(scratch):
    score = "scores: [{index: Some Index, value: 87.5, mode: thinking, source: 'https://example.org/a'}]\n"
    scratch.write("models/dense.yaml", scratch.read("models/dense.yaml") + score)
    scratch.write("recipes/x.yaml", BARE + "weights: [{params_b: 4, experts: 8 of 16}]\n")
    scratch.write("recipes/whole.yaml", BARE.replace("card", "mac").replace("vllm", "mlx"))
    assert page(scratch).lacks("No independent value", "4B (8 of 16 experts") == []
    assert scratch.api("recipes/x.json")["intelligence"] is None
    assert Html(scratch.html("recipes/whole")).lacks("87.5 Some Index, with thinking") == []


def test_a_measured_score_is_ranked_before_a_higher_estimate(scratch):
    scores = [
        f"{{index: I, source: 'https://example.org', {rest}}}" for rest in ("value: 9", "value: 10, estimated: true")
    ]
    scratch.write("models/dense.yaml", scratch.read("models/dense.yaml") + f"scores: [{', '.join(scores)}]\n")
    assert scratch.recipe(BARE).intelligence.value == 9


def test_what_the_services_answered_is_shown(scratch):
    scratch.write("recipes/x.yaml", PINNED + "repository: https://github.com/org/code\n")
    checked = {"checked": "2026-10-02"}
    revisions = {REVISION: {"exists": True, **checked}}
    upstream = {
        "hub": {"org/dense-fp8": {**checked, "state": "public", "license": "cc-by-nc-4.0", "revisions": revisions}},
        "github": {
            "https://github.com/org/code": {**checked, "state": "public", "stars": 1234, "pushed": "2026-09-04"}
        },
        "images": {f"vllm/vllm-openai@{DIGEST}": {**checked, "state": "gone"}},
    }
    scratch.write("upstream.json", json.dumps(upstream))
    shown = ["1,234 stars", "repo updated 4 Sep 2026", "confirmed by the Hub on 2 Oct 2026", "Image gone"]
    assert page(scratch).lacks(*shown, "mit (the model's), but the Hub says cc-by-nc-4.0") == []


def test_settings_add_the_callout_and_the_edit_link(scratch):
    scratch.write(
        "registry.yaml", "repository: https://github.com/org/registry\ncallout: {title: Join in, text: Send yours.}\n"
    )
    scratch.write("recipes/x.yml", BARE)
    assert page(scratch).lacks("Join in", "Send yours.") == []
    assert "https://github.com/org/registry/edit/main/recipes/x.yml" in scratch.html("recipes/x")


def test_long_lists_are_paged(scratch):
    for number in range(101):
        scratch.write(f"recipes/r{number}.yaml", BARE)
    scratch.build()
    for address in ("recipes", "hardware/card", "models/dense"):
        assert [scratch.html(name).count('class="row"') for name in (address, f"{address}/page_2")] == [100, 1]


def test_an_empty_registry_says_how_to_begin(scratch):
    assert page(scratch, ".").lacks("Add the first recipe", "registry-site add recipe") == []


def test_the_method_page_reports_the_estimators_own_errors(scratch):
    plain = BARE + "serving: {speculative: none}\nweights: [{size_gb: %s}]\n"
    for id, size, speed in [("held", 16, 40), ("missed", 16, 10), ("tight", 25, 25)]:
        scratch.write(f"recipes/{id}.yaml", plain % size)
        scratch.write(f"measurements/{id}/a.yaml", f"author: a\npoints: [{{concurrency: 1, decode_tps: {speed}}}]\n")
    assert page(scratch, "method").lacks("wrongly exclude 1 of 3 recipes", "headline speed of 2 of 3 recipes") == []


def test_rank_by_names_the_index_and_its_publisher_is_credited(scratch):
    scores = [("Common", 9), ("Epoch Capabilities Index", 140)]
    listed = ", ".join(f"{{index: {index}, value: {value}, source: 'https://example.org/'}}" for index, value in scores)
    scratch.write("models/dense.yaml", scratch.read("models/dense.yaml") + f"scores: [{listed}]\n")
    assert scratch.recipe(PINNED).intelligence.value == 9
    scratch.write("registry.yaml", "rank_by: Epoch Capabilities Index\n")
    assert scratch.recipe().intelligence.value == 140
    assert '<a href="https://epoch.ai/">Epoch AI</a>' in scratch.build().html("recipes/x")


def test_a_source_whose_licence_asks_for_credit_gets_it_on_the_page_that_cites_it(scratch):
    download = "{format: gguf, repo: a/b, source: 'https://github.com/ansumanshah/localmodel.run/blob/main/x'}"
    scratch.write("models/dense.yaml", scratch.read("models/dense.yaml") + f"downloads: [{download}]\n")
    scratch.write("recipes/x.yaml", f"{PINNED}sources: [https://github.com/HomenSAI/rtx3080-local-ai-benchmarks]\n")
    site = scratch.build()
    assert ">localmodel.run</a> (<a" in site.html("models/dense") and "HomenSAI</a>" not in site.html("models/dense")
    assert '<a href="https://homensai.com/">HomenSAI</a> (<a href="https://creativecommons' in site.html("recipes/x")


def test_the_reason_for_a_withdrawal_stays_text_but_for_its_links(scratch):
    scratch.write("recipes/x.yaml", BARE + "withdrawn: It <b>crashes</b>. See https://example.org/7.\n")
    html = scratch.build().html("recipes/x")
    assert 'It &lt;b&gt;crashes&lt;/b&gt;. See <a href="https://example.org/7" rel="nofollow ugc noopener">' in html


def test_a_related_recipe_says_that_it_has_no_steps(scratch):
    scratch.write("recipes/x.yaml", PINNED)
    scratch.write("recipes/y.yaml", BARE)
    assert "No usable steps" in scratch.build().html("recipes/x")
    assert "No usable steps" not in scratch.html("recipes/y")


def test_a_registry_that_does_not_hold_the_program_installs_it_from_a_clone(scratch):
    scratch.write("registry.yaml", "format: 1\nrepository: https://example.org/a/b\n")
    assert "pipx install git+https://example.org/a/b" in scratch.build().html("contribute")
    scratch.write("requirements.txt", "./vendor/registry_site-1.0.0-py3-none-any.whl\n")
    html = scratch.build().html("contribute")
    assert "git clone https://example.org/a/b registry" in html and "pipx install" not in html
