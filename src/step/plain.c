#include "step/plain.h"

#include "base/clock.h"

#include <math.h>

/* First estimates, for one vector of cells. They only decide which method gets to start. */
static const double BOARD_SECONDS = 2e-9;
static const double SHEET_SECONDS = 4e-9;
static const double GATE_SECONDS = 0.25e-9;
static const double TRANSFER_SECONDS = 120e-9;

static const double BURST_SECONDS = 100e-6; /* Between looks at the clock. */
static const double BOARD_BUDGET_SHARE = 0.6;

enum {
    OVERHEAD_VECTORS = 16, /* What a generation costs apart from its cells. */
    LEAST_USEFUL_AGE = 64, /* A sheet that is stuck sooner than this is not worth reloading. */
};

static void guess_times(struct plain *plain, const struct transition *transition, double size)
{
    double gates = transition->kind == TRANSITION_CIRCUIT ? (double)transition->gate_count : 0;
    plain->size = size + OVERHEAD_VECTORS;
    plain->generation_seconds =
        plain->size * ((plain->finite ? BOARD_SECONDS : SHEET_SECONDS) + gates * GATE_SECONDS);
    plain->transfer_seconds = plain->size * transition->planes * TRANSFER_SECONDS;
}

void plain_init(struct plain *plain, const struct motion *motion)
{
    const struct pattern *pattern = motion->pattern;
    const struct transition *transition = &motion->by_parity[0];
    *plain = (struct plain){.finite = grid_is_finite(&pattern->grid)};
    board_init(&plain->board, pattern->forest, &pattern->grid, transition->planes);
    sheet_init(&plain->sheet, pattern->forest, motion->control->kernel, transition->planes);
    anchor_init(&plain->anchor);
    cells_open_copy(&plain->settled, &pattern->cells);
    cells_erase(&plain->settled);
    mpz_init(plain->settled_at);
    guess_times(plain, transition, board_size(&plain->board));
    double most_bytes = (double)pattern->forest->memory.limit_bytes * BOARD_BUDGET_SHARE;
    if (plain->finite ? board_bytes(&plain->board) > most_bytes
                      : pattern->grid.kind != GRID_INFINITE)
        plain->generation_seconds = INFINITY;
}

void plain_destroy(struct plain *plain)
{
    board_release(&plain->board);
    sheet_destroy(&plain->sheet);
    anchor_destroy(&plain->anchor);
    cells_close(&plain->settled);
    mpz_clear(plain->settled_at);
}

static void forget_snapshot(struct plain *plain)
{
    plain->anchor.comparisons = plain->anchor.patience = 0;
}

void plain_release_spare(struct plain *plain)
{
    forget_snapshot(plain);
    board_release_spare(&plain->board);
    if (plain->loading || plain->ahead)
        return;
    board_release(&plain->board);
    sheet_clear(&plain->sheet);
    cells_erase(&plain->settled);
    plain->loaded = false;
}

void plain_retire(struct plain *plain)
{
    plain->generation_seconds = INFINITY;
    plain->size = 0;
    plain_release_spare(plain);
}

static hl_status sheet_vectors(const struct plain *plain, const struct cells *cells, double *size)
{
    mpz_t population;
    struct box bounds;
    mpz_init(population);
    box_init(&bounds);
    hl_status status = cells_measure(cells, population, &bounds);
    *size = sheet_size_for(&plain->sheet, &bounds, population) * BAND_ROWS + OVERHEAD_VECTORS;
    box_destroy(&bounds);
    mpz_clear(population);
    return status;
}

hl_status plain_estimate(struct plain *plain, const struct motion *motion)
{
    if (motion->pattern->grid.kind != GRID_INFINITE)
        return HL_OK;
    double size;
    TRY(sheet_vectors(plain, &motion->pattern->cells, &size));
    if (isinf(plain->generation_seconds)) {
        if (plain->size == 0)
            plain->size = size;
        else if (size < plain->size / 2)
            guess_times(plain, &motion->by_parity[0], size);
        return HL_OK;
    }
    /* A time that was just measured is for this size already. */
    double growth = plain->size > 0 ? size / plain->size : isinf(size) ? size : 1;
    plain->generation_seconds *= growth;
    plain->transfer_seconds *= growth;
    plain->showing_seconds = isinf(growth) ? 0 : plain->showing_seconds * growth;
    plain->size = size;
    return HL_OK;
}

static hl_status allocate_board(struct board *board)
{
    struct forest *forest = board->forest;
    double bytes = board_bytes(board);
    if (bytes < (double)forest->memory.limit_bytes) {
        if (board_allocate(board))
            return HL_OK;
        forest_collect(forest, KEEP_ROOTS);
        if (board_allocate(board))
            return HL_OK;
        if (forest->memory.refused_by_system ||
            bytes < (double)forest->memory.limit_bytes * BOARD_BUDGET_SHARE)
            return FAIL_BUDGET(&forest->memory, &forest->failure);
    }
    return FAIL(&forest->failure, HL_ERR_UNSUPPORTED,
                "the grid is too large for the plain stepper, which would need %.0f MiB besides "
                "the pattern, with a limit of %zu MiB",
                bytes / (1 << 20) + 1, forest->memory.limit_bytes >> 20);
}

static hl_status load_sheet(struct plain *plain, const struct motion *motion)
{
    struct forest *forest = motion->pattern->forest;
    double size;
    TRY(sheet_vectors(plain, &motion->pattern->cells, &size));
    if (isfinite(size)) {
        forest_make_room(forest);
        TRY(sheet_load(&plain->sheet, &motion->pattern->cells));
        if (!plain->sheet.stuck)
            return HL_OK;
    }
    sheet_clear(&plain->sheet);
    return FAIL_BUDGET(&forest->memory, &forest->failure);
}

static void note_settled(struct plain *plain, const struct pattern *pattern)
{
    cells_assign(&plain->settled, &pattern->cells);
    mpz_set(plain->settled_at, pattern->generation);
}

bool plain_is_loaded(const struct plain *plain, const struct motion *motion)
{
    const struct pattern *pattern = motion->pattern;
    bool same_phase =
        !motion->alternates || mpz_odd_p(plain->settled_at) == mpz_odd_p(pattern->generation);
    return plain->ahead ||
           (plain->loaded && same_phase && cells_equal(&plain->settled, &pattern->cells));
}

hl_status plain_load(struct plain *plain, const struct motion *motion)
{
    const struct pattern *pattern = motion->pattern;
    hl_status status = HL_OK;
    plain->loaded = plain_is_loaded(plain, motion);
    plain->loading = true;
    if (plain->finite)
        status = allocate_board(&plain->board);
    if (status == HL_OK && !plain->loaded)
        status =
            plain->finite ? board_load(&plain->board, &pattern->cells) : load_sheet(plain, motion);
    /* Again, since loading may have collected and taken the spare buffers. */
    if (status == HL_OK && plain->finite)
        status = allocate_board(&plain->board);
    plain->loading = false;
    plain->loaded = status == HL_OK || plain->ahead;
    if (status == HL_OK && !plain->ahead)
        note_settled(plain, pattern);
    return status;
}

static void count_steps(struct motion *motion, mpz_t remaining, uint64_t steps)
{
    mpz_add_ui(motion->pattern->generation, motion->pattern->generation, steps);
    mpz_sub_ui(remaining, remaining, steps);
    motion->control->stats.plain_generations += steps;
}

/* Take about `steps` generations, stopping early at a repeat or to move the anchor. */
static uint64_t run_board(struct plain *plain, struct motion *motion, mpz_t remaining,
                          uint64_t steps, struct repeat *repeat)
{
    bool watching = !repeat_is_known(repeat);
    bool odd = motion_is_odd(motion);
    bool equal = false;
    bool due = false;
    unsigned stride = board_stride(&plain->board);
    if (mpz_cmp_ui(remaining, stride) < 0)
        stride = 1;
    steps = steps < stride ? stride : steps - steps % stride;
    uint64_t done = 0;
    for (; done < steps && !equal && !due; done += stride) {
        const struct transition *transitions[2] = {&motion->by_parity[odd],
                                                   &motion->by_parity[odd ^ motion->alternates]};
        board_step(&plain->board, motion->control->kernel, transitions, stride);
        odd ^= motion->alternates && stride % 2;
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

static uint64_t run_sheet(struct plain *plain, struct motion *motion, mpz_t remaining,
                          uint64_t steps)
{
    bool odd = motion_is_odd(motion);
    uint64_t done = 0;
    for (; done < steps && !plain->sheet.stuck; done++, odd ^= motion->alternates)
        sheet_step(&plain->sheet, &motion->by_parity[odd]);
    count_steps(motion, remaining, done);
    plain->size = 0;
    return done;
}

hl_status plain_advance(struct plain *plain, struct motion *motion, mpz_t remaining, double seconds,
                        struct repeat *repeat)
{
    bool known_before = repeat_is_known(repeat);
    double start = clock_seconds();
    plain->ahead = true;
    for (double now = start;;) {
        /* A sheet can wake or grow, so its bursts are kept short even when it is nearly free. */
        uint64_t steps =
            (uint64_t)fmin(BURST_SECONDS / plain->generation_seconds, plain->finite ? 1e6 : 256) +
            1;
        if (mpz_cmp_ui(remaining, steps) < 0)
            steps = mpz_get_ui(remaining);
        uint64_t done = plain->finite ? run_board(plain, motion, remaining, steps, repeat)
                                      : run_sheet(plain, motion, remaining, steps);
        double before = now;
        now = clock_seconds();
        if (plain->sheet.stuck)
            return HL_OK;
        /* A burst that was interrupted must not be believed at once. */
        double measured = fmin((now - before) / (double)done, 2 * plain->generation_seconds);
        if (isfinite(measured))
            plain->generation_seconds = isfinite(plain->generation_seconds)
                                            ? (plain->generation_seconds + measured) / 2
                                            : measured;
        if (mpz_sgn(remaining) == 0 || now - start > seconds ||
            repeat_is_known(repeat) != known_before)
            return HL_OK;
        TRY(control_poll(motion->control, motion->pattern->forest, remaining, 0));
    }
}

hl_status plain_settle(struct plain *plain, struct motion *motion, struct repeat *repeat)
{
    struct pattern *pattern = motion->pattern;
    if (!plain->ahead)
        return HL_OK;
    if (plain->finite)
        motion_drop_garbage(motion);
    double start = clock_seconds();
    hl_status status = plain->finite ? board_store(&plain->board, &pattern->cells)
                                     : sheet_store(&plain->sheet, &pattern->cells);
    plain->transfer_seconds = 2 * (clock_seconds() - start);
    plain->ahead = false;
    if (status != HL_OK) {
        /* What was learnt since then does not hold for the pattern yet. */
        mpz_set(pattern->generation, plain->settled_at);
        mpz_set_ui(repeat->period, 0);
        plain_retire(plain);
    } else if (plain->sheet.stuck && plain->sheet.age < LEAST_USEFUL_AGE) {
        plain_retire(plain);
    } else if (plain->sheet.stuck) {
        plain_release_spare(plain);
    } else {
        note_settled(plain, pattern);
    }
    return status;
}
