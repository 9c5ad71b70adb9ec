from registry_site.site.charts.rankings import frontier_chart, ranked_bars
from registry_site.site.charts.sweeps import sweep_charts
from scratch import BARE


def charts_of(scratch, *points):
    scratch.write("measurements/x/a.yaml", f"author: a\npoints: [{', '.join(f'{{{point}}}' for point in points)}]\n")
    return sweep_charts(scratch.recipe(BARE).measurements[0])


def test_one_point_makes_no_chart(scratch):
    suspect = "concurrency: 2, decode_tps: 90, samples: {decode_tps: [40]}"
    assert charts_of(scratch, "concurrency: 1, decode_tps: 50", suspect) == []
    assert ranked_bars([("x", scratch.recipe().headline)]) is None


def test_speed_falls_with_context(scratch):
    [chart] = charts_of(
        scratch, "concurrency: 1, depth: 0, decode_tps: 50", "concurrency: 1, depth: 8000, decode_tps: 25"
    )
    assert (chart.x.title, chart.lines[0].points) == ("Context (tokens)", "52,12 400,101")


def test_a_sweep_keeps_prompts_of_nearly_one_length_and_labels_what_is_derived(scratch):
    lengths = {2: 304, 4: 305, 8: 303, 16: 9000}
    points = [
        f"concurrency: {n}, prompt_tokens: {length}, decode_tps_total: 99, ttft_ms: 9" for n, length in lengths.items()
    ]
    speed, waiting = charts_of(scratch, *points)
    assert [label for _, label in speed.x.ticks] == ["2", "4", "8"]
    assert [line.label for line in speed.lines] == ["All streams", "About, per stream (total ÷ requests)"]
    assert waiting.title == "Time to first token, context about 303"


def test_the_frontier_holds_only_everyday_recipes_that_nothing_beats(scratch):
    recipes = {
        "fast": (90, 10, "prose"),
        "able": (30, 40, "prose"),
        "beaten": (20, 20, "prose"),
        "code": (99, 50, "code"),
    }
    for id, (speed, score, workload) in recipes.items():
        scratch.write(
            f"models/{id}.yaml", f"name: {id}\nscores: [{{index: I, value: {score}, source: 'https://example.org'}}]\n"
        )
        scratch.write(f"recipes/{id}.yaml", BARE.replace("dense", id))
        point = f"{{concurrency: 1, decode_tps: {speed}}}"
        scratch.write(f"measurements/{id}/a.yaml", f"author: a\nworkload: {workload}\npoints: [{point}]\n")
    dots = frontier_chart(scratch.catalog().rows).dots
    assert {dot.row.id: dot.on_frontier for dot in dots} == {"fast": True, "able": True, "beaten": False, "code": False}
