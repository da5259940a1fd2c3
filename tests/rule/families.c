/* Every family of rules on every kind of grid, through the public API, against the naive board. */
#include "support/compare.h"

#include <criterion/criterion.h>

struct trial {
    enum random_family family;
    enum random_grid grid;
    hl_method method;
};

static void run_trial(hl_engine *engine, struct random *random, struct trial trial)
{
    char rule[RULE_TEXT_BYTES];
    random_rule(random, trial.family, rule);
    random_append_grid(random, trial.grid, 70, rule);
    struct naive board;
    naive_init(&board, rule);
    board.generation = random_below(random, 4);
    int64_t reach = trial.grid == RANDOM_PLANE ? 14 : random_between(random, 2, 35);
    naive_scatter(&board, random, (struct naive_box){-reach, -reach, reach, reach}, 45);

    hl_engine_set_method(engine, trial.method);
    hl_pattern *pattern = pattern_from_naive(engine, &board);
    assert_advances_like_naive(engine, pattern, &board, 1);
    assert_advances_like_naive(engine, pattern, &board, 2 + random_below(random, 6));
    assert_advances_like_naive(engine, pattern, &board, 16 + random_below(random, 32));
    hl_pattern_free(pattern);
    naive_destroy(&board);
}

/* One engine serves all the rules, so that results kept for one would show up in the next. */
static void run_families(enum random_grid grid, unsigned rounds)
{
    hl_engine *engine = NULL;
    cr_assert(hl_engine_new(256 << 20, 1, &engine) == HL_OK);
    struct random random = {100 + grid};
    for (unsigned i = 0; i < rounds * RANDOM_FAMILIES; i++) {
        struct trial trial = {i % RANDOM_FAMILIES, grid, HL_METHOD_AUTO};
        if (grid >= RANDOM_FIRST_FINITE)
            trial.method = (hl_method)(i / RANDOM_FAMILIES % 3);
        run_trial(engine, &random, trial);
    }
    hl_engine_free(engine);
}

Test(families, on_the_plane)
{
    run_families(RANDOM_PLANE, 4);
}

Test(families, on_tubes)
{
    run_families(RANDOM_TUBE, 2);
}

Test(families, on_strips)
{
    run_families(RANDOM_STRIP, 2);
}

Test(families, on_walled_grids)
{
    run_families(RANDOM_WALLED, 3);
}

Test(families, on_tori)
{
    run_families(RANDOM_TORUS, 3);
}

Test(families, on_shifted_tori)
{
    run_families(RANDOM_SHIFTED_TORUS, 3);
}

Test(families, on_klein_bottles)
{
    run_families(RANDOM_KLEIN, 3);
}

Test(families, on_cross_surfaces)
{
    run_families(RANDOM_CROSS, 3);
}

Test(families, on_spheres)
{
    run_families(RANDOM_SPHERE, 3);
}
