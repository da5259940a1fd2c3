/* The contracts in hashlife.h: series, stops, rules and grids, and failures that change nothing. */
#include <hashlife.h>

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

static hl_engine *engine;
static hl_pattern *pattern;

static void start(void)
{
    cr_assert_eq(hl_engine_new(0, 1, &engine), HL_OK);
}

static void stop(void)
{
    hl_pattern_free(pattern);
    hl_engine_free(engine);
}

TestSuite(api, .init = start, .fini = stop, .timeout = 120);

static void open_pattern(const char *name)
{
    hl_pattern_free(pattern);
    cr_assert_eq(hl_pattern_open(engine, name, &pattern), HL_OK);
}

static hl_measures measure(void)
{
    hl_measures measures;
    cr_assert_eq(hl_pattern_measure(pattern, &measures), HL_OK);
    return measures;
}

static void assert_fails(hl_status status, hl_status expected, const char *words)
{
    cr_assert_eq(status, expected, "%s", hl_engine_message(engine));
    cr_assert_not_null(strstr(hl_engine_message(engine), words), "%s", hl_engine_message(engine));
}

Test(api, famous_populations)
{
    static const char *const cases[][3] = {
        {"gosper-gun", "1e30", "166666666666666666666666666713"},
        {"breeder", "1e6", "1302934279"},
        {"breeder", "2^60", "1730765619511610185890564657000961"},
        {"r-pentomino", "1103", "116"},
        {"diehard", "130", "0"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        open_pattern(cases[i][0]);
        cr_assert_eq(hl_pattern_advance(pattern, cases[i][1]), HL_OK);
        cr_assert_str_eq(measure().population, cases[i][2]);
    }
}

Test(api, the_largest_count_runs_and_a_larger_generation_is_refused)
{
    open_pattern("glider");
    cr_assert_eq(hl_pattern_advance(pattern, "8e3999"), HL_OK);
    hl_measures measures = measure();
    cr_assert_str_eq(measures.population, "5");
    cr_assert_eq(strlen(measures.box.min_x), 4000);
    cr_assert_eq(measures.box.min_x[0], '2');
    cr_assert_eq(strspn(measures.box.min_x + 1, "0"), 3999);
    assert_fails(hl_pattern_advance(pattern, "2e3999"), HL_ERR_TOO_LARGE, "digits");
}

static bool list_generation(hl_pattern *visited, void *context)
{
    char *list = context;
    cr_assert_eq(visited, pattern);
    (void)snprintf(list + strlen(list), 100 - strlen(list), "%s ", measure().generation);
    return strlen(list) < 30;
}

Test(api, a_series_visits_the_start_each_step_and_the_exact_end)
{
    static const struct {
        hl_schedule schedule;
        const char *visits;
    } cases[] = {
        {{.generations = "10"}, "15 "},
        {{.generations = "0"}, "5 "},
        {{.generations = "0", .every = "3"}, "5 "},
        {{.generations = "10", .every = "4"}, "5 9 13 15 "},
        {{.to = "13", .every = "4"}, "5 9 13 "},
        {{.generations = "10", .doubling = true}, "5 6 7 9 13 15 "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char visits[100] = "";
        open_pattern("glider");
        cr_assert_eq(hl_pattern_set_generation(pattern, "5"), HL_OK);
        cr_assert_eq(hl_pattern_run(pattern, &cases[i].schedule, list_generation, visits), HL_OK);
        cr_assert_str_eq(visits, cases[i].visits);
    }
}

Test(api, bad_schedules_are_refused)
{
    open_pattern("glider");
    cr_assert_eq(hl_pattern_advance(pattern, "8"), HL_OK);
    assert_fails(hl_pattern_run(pattern, &(hl_schedule){.to = "7"}, NULL, NULL), HL_ERR_ARGUMENT,
                 "generation 8");
    assert_fails(hl_pattern_run(pattern, &(hl_schedule){0}, NULL, NULL), HL_ERR_ARGUMENT, "either");
    assert_fails(hl_pattern_run(pattern, &(hl_schedule){.to = "9", .every = "0"}, NULL, NULL),
                 HL_ERR_ARGUMENT, "at least 1");
    cr_assert_str_eq(measure().generation, "8");
}

Test(api, a_visit_or_a_cancel_stops_the_run_once)
{
    char visits[100] = "";
    open_pattern("glider");
    hl_schedule schedule = {.generations = "1e9", .every = "1000"};
    cr_assert_eq(hl_pattern_run(pattern, &schedule, list_generation, visits), HL_ERR_CANCELLED);
    cr_assert_str_eq(measure().generation, "6000");
    hl_engine_cancel(engine);
    cr_assert_eq(hl_pattern_advance(pattern, "4"), HL_ERR_CANCELLED);
    cr_assert_eq(hl_pattern_advance(pattern, "4"), HL_OK);
    cr_assert_str_eq(measure().generation, "6004");
}

static bool stop_at_once(const hl_progress *progress, void *context)
{
    cr_assert(progress->share_done >= 0 && progress->share_done < 1);
    cr_assert_gt(progress->memory_bytes, 0);
    ++*(unsigned *)context;
    return false;
}

/* These rules never settle, so only the callback can end the run. */
Test(api, a_stopped_run_keeps_an_exact_later_state)
{
    static const char *const rules[] = {"B2/S", "B2/S:T300,200", "B025/S124"};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        unsigned calls = 0;
        hl_pattern *twin;
        open_pattern("acorn");
        cr_assert_eq(hl_pattern_set_rule(pattern, rules[i]), HL_OK);
        cr_assert_eq(hl_pattern_copy(pattern, &twin), HL_OK);
        hl_engine_on_progress(engine, stop_at_once, &calls);
        cr_assert_eq(hl_pattern_advance(pattern, "1e30"), HL_ERR_CANCELLED, "%s", rules[i]);
        hl_engine_on_progress(engine, NULL, NULL);
        cr_assert_gt(calls, 0);
        cr_assert_str_neq(measure().generation, "0");

        bool equal;
        cr_assert_eq(hl_pattern_advance(twin, measure().generation), HL_OK);
        cr_assert_eq(hl_pattern_equal(pattern, twin, &equal), HL_OK);
        cr_assert(equal, "%s", rules[i]);
        hl_pattern_free(twin);
    }
}

static bool run_many_others(hl_pattern *visited, void *context)
{
    hl_pattern *others[20];
    for (size_t i = 0; i < 20; i++) {
        cr_assert_eq(hl_pattern_copy(visited, &others[i]), HL_OK);
        cr_assert_eq(hl_pattern_set_rule(others[i], ":T1800,1800"), HL_OK);
        hl_engine_set_method(engine, HL_METHOD_PLAIN);
        cr_assert_eq(hl_pattern_advance(others[i], "1"), HL_OK);
    }
    hl_engine_set_method(engine, HL_METHOD_AUTO);
    hl_engine_stats(engine, context);
    for (size_t i = 0; i < 20; i++)
        hl_pattern_free(others[i]);
    return true;
}

/* Each board takes 1.5 MiB. The pattern that is being visited must keep its stepper throughout. */
Test(api, idle_patterns_give_up_their_working_memory)
{
    hl_stats stats;
    open_pattern("glider");
    hl_schedule schedule = {.generations = "8", .every = "4"};
    cr_assert_eq(hl_pattern_run(pattern, &schedule, run_many_others, &stats), HL_OK);
    cr_assert_str_eq(measure().box.min_x, "2");
    cr_assert_leq(stats.memory_peak_bytes, 24 << 20);
}

Test(api, a_new_grid_centres_a_pattern_unless_it_has_a_place_inside)
{
    open_pattern("glider");
    cr_assert_eq(hl_pattern_set_rule(pattern, ":T40,30"), HL_OK);
    cr_assert_str_eq(measure().box.min_x, "-1");
    cr_assert_eq(hl_pattern_shift(pattern, "10", "0"), HL_OK);
    cr_assert_eq(hl_pattern_set_rule(pattern, "B36/S23"), HL_OK);
    cr_assert_str_eq(measure().rule, "B36/S23:T40,30");
    cr_assert_eq(hl_pattern_set_rule(pattern, ":T24,24"), HL_OK);
    cr_assert_str_eq(measure().box.min_x, "9");
    cr_assert_eq(hl_pattern_set_rule(pattern, ":T23,23"), HL_OK);
    cr_assert_str_eq(measure().box.min_x, "9");
    cr_assert_eq(hl_pattern_set_rule(pattern, ":T22,22"), HL_OK);
    cr_assert_str_eq(measure().box.min_x, "-1");
}

Test(api, a_refused_change_leaves_the_pattern_as_it_was)
{
    uint64_t digests[2];
    open_pattern("glider");
    cr_assert_eq(hl_pattern_set_rule(pattern, "23/3/4:T8,8"), HL_OK);
    cr_assert_eq(hl_pattern_set_cells(pattern, "2", "2", 1, 1, (const uint8_t[]){3}), HL_OK);
    cr_assert_eq(hl_pattern_digest(pattern, &digests[0]), HL_OK);
    assert_fails(hl_pattern_set_rule(pattern, "23/3/3"), HL_ERR_INPUT, "state 3");
    assert_fails(hl_pattern_set_rule(pattern, ":T3,8"), HL_ERR_INPUT, "4x4");
    assert_fails(hl_pattern_shift(pattern, "2", "0"), HL_ERR_INPUT, "(4, 2)");
    assert_fails(hl_pattern_shift(pattern, "two", "0"), HL_ERR_ARGUMENT, "two");
    assert_fails(hl_pattern_set_cells(pattern, "0", "0", 1, 1, (const uint8_t[]){4}), HL_ERR_INPUT,
                 "state 4");
    cr_assert_eq(hl_pattern_digest(pattern, &digests[1]), HL_OK);
    cr_assert_eq(digests[0], digests[1]);
    cr_assert_str_eq(measure().rule, "23/3/4:T8,8");
}

/* Checkpoints hold digests, so this value is part of their format. */
Test(api, the_digest_follows_the_cells_alone_and_never_changes)
{
    uint64_t digests[3];
    open_pattern("glider");
    cr_assert_eq(hl_pattern_digest(pattern, &digests[0]), HL_OK);
    cr_assert_eq(hl_pattern_set_rule(pattern, "LifeHistory"), HL_OK);
    cr_assert_eq(hl_pattern_digest(pattern, &digests[1]), HL_OK);
    cr_assert_eq(hl_pattern_shift(pattern, "0", "1"), HL_OK);
    cr_assert_eq(hl_pattern_digest(pattern, &digests[2]), HL_OK);
    cr_assert_eq(digests[0], UINT64_C(0xa039c106dea7c11), "%jx", (uintmax_t)digests[0]);
    cr_assert_eq(digests[1], digests[0]);
    cr_assert_neq(digests[2], digests[0]);
}
