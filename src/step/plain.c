#include "step/plain.h"

#include "base/clock.h"

/* First estimates, for one vector of the board. They only decide which method starts. */
static const double COUNTING_SECONDS = 2e-9;
static const double GATE_SECONDS = 0.5e-9;
static const double TRANSFER_SECONDS = 80e-9;

static const double BURST_SECONDS = 100e-6; /* Between looks at the clock. */

enum {
    SMALLEST_BOARD_COST = 16, /* What filling the ring adds, in vectors. */
    MIN_GARBAGE = 1 << 18,
};

void plain_init(struct plain *plain, const struct motion *motion)
{
    const struct pattern *pattern = motion->pattern;
    const struct transition *transition = &motion->by_parity[0];
    *plain = (struct plain){0};
    board_init(&plain->board, pattern->forest, &pattern->grid, transition->planes);
    anchor_init(&plain->anchor);
    cells_open_copy(&plain->mirror, &pattern->cells);
    cells_erase(&plain->mirror);
    double size = board_size(&plain->board) + SMALLEST_BOARD_COST;
    double gates = transition->kind == TRANSITION_CIRCUIT ? (double)transition->gate_count : 0;
    plain->generation_seconds = size * (COUNTING_SECONDS + gates * GATE_SECONDS);
    plain->transfer_seconds = size * transition->planes * TRANSFER_SECONDS;
}

void plain_destroy(struct plain *plain)
{
    board_destroy(&plain->board);
    anchor_destroy(&plain->anchor);
    cells_close(&plain->mirror);
}

hl_status plain_prepare(struct plain *plain)
{
    struct forest *forest = plain->board.forest;
    double bytes = board_bytes(&plain->board);
    if (bytes < (double)forest->memory.limit_bytes) {
        if (board_allocate(&plain->board))
            return HL_OK;
        forest_collect(forest, KEEP_ROOTS);
        if (board_allocate(&plain->board))
            return HL_OK;
        if (forest->memory.refused_by_system)
            return FAIL_BUDGET(&forest->memory, &forest->failure);
    }
    return FAIL(&forest->failure, HL_ERR_UNSUPPORTED,
                "the grid is too large for the plain stepper, which would need %.0f MiB besides "
                "the pattern, with a limit of %zu MiB",
                bytes / (1 << 20) + 1, forest->memory.limit_bytes >> 20);
}

static void count_steps(struct motion *motion, mpz_t remaining, uint64_t steps)
{
    mpz_add_ui(motion->pattern->generation, motion->pattern->generation, steps);
    mpz_sub_ui(remaining, remaining, steps);
    motion->control->stats.plain_generations += steps;
}

/* Take up to `steps` generations, stopping early at a repeat or to move the anchor. */
static uint64_t run_burst(struct plain *plain, struct motion *motion, mpz_t remaining,
                          uint64_t steps, struct repeat *repeat)
{
    bool watching = !repeat_is_known(repeat);
    bool odd = motion_is_odd(motion);
    bool equal = false;
    bool due = false;
    uint64_t done = 0;
    for (; done < steps && !equal && !due; done++, odd ^= motion->alternates) {
        board_step(&plain->board, motion->control->kernel, &motion->by_parity[odd]);
        equal = watching && anchor_is_set(&plain->anchor) && board_equals_snapshot(&plain->board);
        due = watching && anchor_is_due(&plain->anchor);
    }
    count_steps(motion, remaining, done);
    if (equal) {
        mpz_set_ui(repeat->move[AXIS_X], 0);
        mpz_set_ui(repeat->move[AXIS_Y], 0);
        repeat_found(repeat, &plain->anchor, motion);
    }
    if (due) {
        anchor_move(&plain->anchor, motion->pattern->generation);
        board_take_snapshot(&plain->board);
    }
    return done;
}

static hl_status run_bursts(struct plain *plain, struct motion *motion, mpz_t remaining,
                            double seconds, struct repeat *repeat)
{
    bool known_before = repeat_is_known(repeat);
    double start = clock_seconds();
    double elapsed = 0;
    uint64_t done = 0;
    while (mpz_sgn(remaining) > 0 && elapsed <= seconds &&
           repeat_is_known(repeat) == known_before) {
        TRY(control_poll(motion->control, motion->pattern->forest, remaining, 0));
        uint64_t steps = (uint64_t)(BURST_SECONDS / plain->generation_seconds) + 1;
        if (mpz_cmp_ui(remaining, steps) < 0)
            steps = mpz_get_ui(remaining);
        done += run_burst(plain, motion, remaining, steps, repeat);
        elapsed = clock_seconds() - start;
        if (elapsed > BURST_SECONDS)
            plain->generation_seconds = elapsed / (double)done;
    }
    return HL_OK;
}

/* A long series would otherwise fill the whole budget with boards that nobody needs. */
static void drop_old_boards(struct plain *plain)
{
    struct forest *forest = plain->board.forest;
    if (plain->squares_kept == 0)
        plain->squares_kept = forest_size(forest);
    if (forest_size(forest) > 4 * plain->squares_kept + MIN_GARBAGE) {
        forest_collect(forest, KEEP_REUSED_LATELY);
        plain->squares_kept = forest_size(forest);
    }
}

hl_status plain_advance(struct plain *plain, struct motion *motion, mpz_t remaining, double seconds,
                        struct repeat *repeat)
{
    struct pattern *pattern = motion->pattern;
    if (!plain->loaded || !cells_equal(&plain->mirror, &pattern->cells)) {
        plain->loaded = false;
        TRY(board_load(&plain->board, &pattern->cells));
    }
    cells_erase(&plain->mirror);
    drop_old_boards(plain);

    mpz_t start;
    mpz_init_set(start, pattern->generation);
    hl_status status = run_bursts(plain, motion, remaining, seconds, repeat);
    double before_storing = clock_seconds();
    hl_status stored = board_store(&plain->board, &pattern->cells);
    plain->transfer_seconds = 2 * (clock_seconds() - before_storing);
    plain->loaded = stored == HL_OK;
    cells_assign(&plain->mirror, &pattern->cells);
    if (stored != HL_OK) {
        /* The pattern is back at the start, so what was learnt since does not hold for it yet. */
        mpz_swap(pattern->generation, start);
        mpz_set_ui(repeat->period, 0);
        plain->anchor.comparisons = plain->anchor.patience = 0;
        status = stored;
    }
    mpz_clear(start);
    return status;
}
