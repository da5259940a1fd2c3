/* The infinite plane, by each engine, against the naive reference and each other. */
#include "api/handles.h"
#include "engine/hashlife/result.h"
#include "kernel/variants.h"
#include "support/compare.h"

#include <criterion/criterion.h>
#include <stdio.h>

TestSuite(plane, .timeout = 120);

static hl_engine *new_engine(size_t memory_bytes, unsigned threads)
{
    hl_engine *engine;
    cr_assert_eq(hl_engine_new(memory_bytes, threads, &engine), HL_OK);
    hl_engine_set_method(engine, HL_METHOD_HASHLIFE);
    return engine;
}

static hl_engine *new_engine_for(hl_method method, size_t memory_bytes, unsigned threads)
{
    hl_engine *engine = new_engine(memory_bytes, threads);
    hl_engine_set_method(engine, method);
    return engine;
}

static void scatter_soup(struct naive *board, struct random *random, const char *rule, int64_t side)
{
    int64_t x = random_between(random, -70, 70);
    int64_t y = random_between(random, -70, 70);
    naive_init(board, rule);
    naive_scatter(board, random, (struct naive_box){x, y, x + side - 1, y + side - 1}, 40);
}

static hl_pattern *new_soup(hl_engine *engine, uint64_t seed, int64_t side)
{
    struct naive board;
    scatter_soup(&board, &(struct random){seed}, "B3/S23", side);
    hl_pattern *pattern = pattern_from_naive(engine, &board);
    naive_destroy(&board);
    return pattern;
}

static void advance(hl_pattern *pattern, const char *generations)
{
    cr_assert_eq(hl_pattern_advance(pattern, generations), HL_OK, "%s",
                 hl_engine_message(pattern->engine));
}

static uint64_t digest_of(hl_pattern *pattern)
{
    uint64_t digest;
    cr_assert_eq(hl_pattern_digest(pattern, &digest), HL_OK);
    return digest;
}

/* The digest of a seeded soup after `generations`. Frees the engine. */
static uint64_t soup_digest(hl_engine *engine, int64_t side, const char *generations,
                            hl_stats *stats)
{
    hl_pattern *pattern = new_soup(engine, 7, side);
    advance(pattern, generations);
    uint64_t digest = digest_of(pattern);
    hl_engine_stats(engine, stats);
    hl_pattern_free(pattern);
    hl_engine_free(engine);
    return digest;
}

static void check_random_runs(hl_engine *engine, uint64_t seed, unsigned runs, unsigned longest)
{
    struct random random = {seed};
    for (unsigned run = 0; run < runs; run++) {
        char rule[RULE_TEXT_BYTES] = "B3/S23";
        if (run % 3 != 0)
            random_rule(&random, run % 3 == 1 ? RANDOM_TOTALISTIC : run / 3 % RANDOM_FAMILIES,
                        rule);
        struct naive board;
        scatter_soup(&board, &random, rule, random_between(&random, 1, 40));
        hl_pattern *pattern = pattern_from_naive(engine, &board);
        for (unsigned leg = 0; leg < 2; leg++)
            assert_advances_like_naive(engine, pattern, &board,
                                       random_below(&random, run % 3 ? longest / 4 : longest));
        hl_pattern_free(pattern);
        naive_destroy(&board);
    }
}

Test(plane, every_instruction_set_equals_the_reference)
{
    for (unsigned variant = 0; kernel_variant(variant); variant++) {
        hl_engine *engine = new_engine(0, 1);
        engine->forest.kernel = kernel_variant(variant);
        check_random_runs(engine, 100 + variant, 3 * RANDOM_FAMILIES, 200);
        hl_engine_free(engine);
    }
}

Test(plane, collecting_at_every_safe_point_changes_nothing)
{
    hl_engine *engine = new_engine(0, 1);
    engine->forest.always_collect = true;
    check_random_runs(engine, 200, 24, 200);
    cr_assert_gt(engine->forest.collections, 1000);
    hl_engine_free(engine);
}

/* The plain recursion is in a second engine, so that the two share no results. */
Test(plane, the_batches_equal_the_plain_recursion)
{
    for (unsigned seed = 0; seed < 8; seed++) {
        hl_engine *engines[2] = {new_engine(0, 1 + seed % 3), new_engine(0, 1)};
        hl_pattern *batched = new_soup(engines[0], seed, 60);
        hl_pattern *plain = new_soup(engines[1], seed, 60);
        struct pattern *pattern = handle_pattern(plain);
        struct tree *tree = pattern->cells.tree;
        advance(batched, "1024");
        cr_assert_eq(tree_compile(tree, &pattern->rule), HL_OK);
        node_id result = result_of(tree, 12, square_enlarge(tree, pattern->cells.root, 12).id);
        cr_assert_eq(cells_adopt(&pattern->cells, (struct square){result, 11}), HL_OK);
        cr_assert_eq(digest_of(plain), digest_of(batched));
        hl_pattern_free(batched);
        hl_pattern_free(plain);
        hl_engine_free(engines[0]);
        hl_engine_free(engines[1]);
    }
}

Test(plane, collecting_while_threads_share_the_tasks_changes_nothing)
{
    hl_stats stats;
    hl_engine *engine = new_engine(0, 8);
    engine->forest.always_collect = true;
    cr_assert_eq(soup_digest(engine, 500, "300", &stats),
                 soup_digest(new_engine(0, 1), 500, "300", &(hl_stats){0}));
    cr_assert_gt(stats.collections, 10);
}

/* A glider that passes an uneven row of blocks makes new squares, but only a few at a time. */
static uint64_t narrow_digest(hl_engine *engine, bool *had_nursery, hl_stats *stats)
{
    struct random random = {9};
    hl_pattern *pattern;
    cr_assert_eq(hl_pattern_parse(engine, "bo$2bo$3o!", 10, &pattern), HL_OK);
    for (int64_t y = 0; y < 60000; y += random_between(&random, 6, 12))
        cr_assert_eq(hl_pattern_set_cells(pattern,
                                          decimal(y + random_between(&random, 10, 14)).text,
                                          decimal(y).text, 2, 2, (const uint8_t[]){1, 1, 1, 1}),
                     HL_OK);
    advance(pattern, "240001");
    const struct tree *tree = handle_pattern(pattern)->cells.tree;
    *had_nursery = tree_squares(tree, tree->leaf_level + 1)->nursery.buckets.data != NULL;
    cr_assert(tree_finish_indexes(handle_pattern(pattern)->cells.tree) && tree_verify(tree));
    uint64_t digest = digest_of(pattern);
    hl_engine_stats(engine, stats);
    hl_pattern_free(pattern);
    hl_engine_free(engine);
    return digest;
}

Test(plane, narrow_rounds_equal_the_sparse_stepper)
{
    bool had_nursery;
    hl_stats stats;
    uint64_t expected = narrow_digest(new_engine_for(HL_METHOD_SPARSE, 0, 1), &had_nursery, &stats);
    cr_assert_eq(narrow_digest(new_engine(0, 8), &had_nursery, &stats), expected);
    cr_assert(had_nursery);
    cr_assert_eq(narrow_digest(new_engine(8 << 20, 1), &had_nursery, &stats), expected);
    cr_assert_gt(stats.collections, 0);
}

Test(plane, advancing_in_two_legs_equals_one)
{
    struct random random = {300};
    hl_engine *engine = new_engine(0, 1);
    mpz_t legs[3];
    mpz_inits(legs[0], legs[1], legs[2], NULL);
    for (unsigned run = 0; run < 20; run++) {
        char counts[3][64];
        for (size_t leg = 0; leg < 2; leg++) {
            mpz_set_ui(legs[leg], random_bits(&random) >> random_below(&random, 64));
            mpz_mul_ui(legs[leg], legs[leg], random_bits(&random) >> random_below(&random, 64));
        }
        mpz_add(legs[2], legs[0], legs[1]);
        for (size_t leg = 0; leg < 3; leg++)
            mpz_get_str(counts[leg], 10, legs[leg]);
        hl_pattern *twice = new_soup(engine, run, 16);
        hl_pattern *once = new_soup(engine, run, 16);
        advance(twice, counts[0]);
        advance(twice, counts[1]);
        advance(once, counts[2]);
        bool equal;
        cr_assert_eq(hl_pattern_equal(once, twice, &equal), HL_OK);
        cr_assert(equal, "%s + %s", counts[0], counts[1]);
        hl_pattern_free(once);
        hl_pattern_free(twice);
    }
    mpz_clears(legs[0], legs[1], legs[2], NULL);
    hl_engine_free(engine);
}

Test(plane, threads_change_nothing)
{
    hl_stats stats;
    uint64_t alone = soup_digest(new_engine(0, 1), 1500, "77", &stats);
    for (unsigned threads = 2; threads <= 64; threads = threads * 5 / 2 + 1) {
        cr_assert_eq(soup_digest(new_engine(0, threads), 1500, "77", &stats), alone);
        cr_assert_eq(stats.threads, threads);
    }
}

Test(plane, a_small_budget_changes_nothing)
{
    hl_stats roomy;
    hl_stats tight;
    cr_assert_eq(soup_digest(new_engine(8 << 20, 2), 1200, "3001", &tight),
                 soup_digest(new_engine(0, 1), 1200, "3001", &roomy));
    cr_assert_eq(roomy.collections, 0);
    cr_assert_gt(tight.collections, 1);
    cr_assert_leq(tight.memory_peak_bytes, 8 << 20);
}

Test(plane, a_pattern_that_outgrows_the_budget_stops_whole)
{
    hl_engine *engines[2] = {new_engine(8 << 20, 1), new_engine(0, 2)};
    hl_pattern *patterns[2];
    struct naive board;
    scatter_soup(&board, &(struct random){400}, "B2/S", 3000);
    for (size_t i = 0; i < 2; i++)
        patterns[i] = pattern_from_naive(engines[i], &board);
    naive_destroy(&board);

    cr_assert_eq(hl_pattern_advance(patterns[0], "1e6"), HL_ERR_MEMORY);
    cr_assert_not_null(strstr(hl_engine_message(engines[0]), "8 MiB"));
    hl_measures reached;
    cr_assert_eq(hl_pattern_measure(patterns[0], &reached), HL_OK);
    cr_assert_str_neq(reached.generation, "0");
    advance(patterns[1], reached.generation);
    cr_assert_eq(digest_of(patterns[0]), digest_of(patterns[1]));
    for (size_t i = 0; i < 2; i++) {
        hl_pattern_free(patterns[i]);
        hl_engine_free(engines[i]);
    }
}

Test(plane, the_sparse_stepper_equals_the_reference_in_every_instruction_set)
{
    for (unsigned variant = 0; kernel_variant(variant); variant++) {
        hl_engine *engine = new_engine_for(HL_METHOD_SPARSE, 0, 1);
        engine->forest.kernel = kernel_variant(variant);
        engine->forest.always_collect = variant == 0;
        check_random_runs(engine, 500 + variant, 3 * RANDOM_FAMILIES, 300);
        cr_assert_gt(engine->control.work[HL_METHOD_SPARSE].generations, 1000);
        hl_engine_free(engine);
    }
}

/* Long enough for patches to sleep, wake and be swept. */
Test(plane, the_sparse_stepper_and_auto_equal_the_tree)
{
    hl_stats stats;
    uint64_t by_tree = soup_digest(new_engine(0, 1), 1700, "2501", &stats);
    cr_assert_eq(soup_digest(new_engine_for(HL_METHOD_SPARSE, 0, 3), 1700, "2501", &stats),
                 by_tree);
    cr_assert_eq(stats.hashlife_steps, 0);
    cr_assert_eq(soup_digest(new_engine_for(HL_METHOD_AUTO, 0, 2), 1700, "2501", &stats), by_tree);
    cr_assert_eq(soup_digest(new_engine_for(HL_METHOD_AUTO, 12 << 20, 1), 1700, "2501", &stats),
                 by_tree);
}

struct follower {
    hl_pattern *pattern;
    unsigned samples;
};

static bool compare_measures(const hl_measures *got, void *context)
{
    struct follower *follower = context;
    hl_measures expected;
    hl_schedule schedule = {.to = got->generation};
    cr_assert_eq(hl_pattern_run(follower->pattern, &schedule, NULL, NULL), HL_OK);
    cr_assert_eq(hl_pattern_measure(follower->pattern, &expected), HL_OK);
    const char *pairs[][2] = {{got->population, expected.population},
                              {got->box.min_x, expected.box.min_x},
                              {got->box.min_y, expected.box.min_y},
                              {got->box.max_x, expected.box.max_x},
                              {got->box.max_y, expected.box.max_y}};
    bool equal = true;
    for (size_t i = 0; i < 5; i++)
        equal &= pairs[i][0] && pairs[i][1] ? strcmp(pairs[i][0], pairs[i][1]) == 0
                                            : pairs[i][0] == pairs[i][1];
    cr_assert(equal, "%s at %s", got->rule, got->generation);
    follower->samples++;
    return true;
}

Test(plane, a_survey_on_the_sparse_stepper_equals_the_tree)
{
    static const char *const runs[][2] = {
        {"acorn", "B3/S23"}, {"diehard", "B3/S23"}, {"acorn", "23/3/5"}, {"lwss", "LifeHistory"}};
    for (unsigned variant = 0; kernel_variant(variant); variant++) {
        hl_engine *engines[2] = {new_engine_for(HL_METHOD_SPARSE, 0, 1), new_engine(0, 1)};
        engines[0]->forest.kernel = kernel_variant(variant);
        for (size_t run = 0; run < sizeof runs / sizeof *runs; run++) {
            hl_pattern *patterns[2];
            for (size_t i = 0; i < 2; i++) {
                cr_assert_eq(hl_pattern_open(engines[i], runs[run][0], &patterns[i]), HL_OK);
                cr_assert_eq(hl_pattern_set_rule(patterns[i], runs[run][1]), HL_OK);
                cr_assert_eq(hl_pattern_shift(patterns[i], "-3^50", "77"), HL_OK);
            }
            struct follower follower = {patterns[1], 0};
            hl_schedule schedule = {.generations = "1500", .every = "5"};
            cr_assert_eq(hl_pattern_survey(patterns[0], &schedule, compare_measures, &follower),
                         HL_OK);
            cr_assert_eq(follower.samples, 301);
            cr_assert_eq(digest_of(patterns[0]), digest_of(patterns[1]));
            hl_pattern_free(patterns[0]);
            hl_pattern_free(patterns[1]);
        }
        cr_assert_eq(engines[0]->control.work[HL_METHOD_HASHLIFE].steps, 0);
        hl_engine_free(engines[0]);
        hl_engine_free(engines[1]);
    }
}
