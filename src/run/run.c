#include "run/run.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>

static const struct engine_type *const ENGINES[METHODS] = {
    [HL_METHOD_HASHLIFE] = &hashlife_engine,
    [HL_METHOD_PLAIN] = &dense_engine,
    [HL_METHOD_SPARSE] = &sparse_engine,
    [HL_METHOD_STREAMS] = &streams_engine,
};

static const double REPORT_SECONDS = 0.05;

/* After a leap is stopped, for turning its cached work into generations. */
static const double WIND_UP_SECONDS = 0.25;

enum {
    IDLE_BUDGET_SHARE = 32, /* An engine that holds more than this is not left loaded. */
    SHORT_STEP = 16,
    SHORT_STEPS_PER_COLLECTION = 4096, /* Far more than it takes to fill the cache again. */
    LEAST_GARBAGE = 1 << 18,
};

static void init_numbers(struct run *run)
{
    mpz_inits(run->start, run->end, run->stored_at, run->origin, run->step.length, run->step.most,
              run->step.done, NULL);
    run->step.generation = run->pattern.generation;
}

void run_init(struct run *run, struct forest *forest, struct control *control)
{
    *run = (struct run){.control = control, .method = control->method};
    init_numbers(run);
    pattern_init(&run->pattern, forest);
}

hl_status run_init_copy(struct run *run, const struct pattern *pattern, struct control *control,
                        const mpz_t length)
{
    *run = (struct run){.control = control, .method = control->method};
    init_numbers(run);
    if (length) {
        mpz_set(run->start, pattern->generation);
        mpz_add(run->end, run->start, length);
    }
    return pattern_init_copy(&run->pattern, pattern);
}

void run_destroy(struct run *run)
{
    run_unload(run);
    pattern_destroy(&run->pattern);
    mpz_clears(run->start, run->end, run->stored_at, run->origin, run->step.length, run->step.most,
               run->step.done, NULL);
}

static double work_seconds(const struct run *run)
{
    return run->control->clock.read(&run->control->clock);
}

/* Count the time since `start` against the engine. */
static double charge(struct run *run, double start, double generations)
{
    double seconds = work_seconds(run) - start;
    run->control->work[run->engine_method].seconds += seconds;
    if (run->engine_method == run->choice.current)
        choice_record(&run->choice, seconds, generations);
    return seconds;
}

/* ---- The state, in the tree or in an engine ---- */

void run_unload(struct run *run)
{
    if (run->engine)
        run->engine->type->release(run->engine);
    free(run->engine);
    run->engine = NULL;
}

void run_forget(struct run *run)
{
    run_unload(run);
    run->choice = (struct choice){0};
}

/* Go back to the state that was last stored. */
static void rewind_run(struct run *run)
{
    mpz_set(run->pattern.generation, run->stored_at);
    run_unload(run);
}

/* Collect if the squares have multiplied, or a long series would fill the budget with old states.
 */
static void drop_old_states(struct run *run)
{
    struct forest *forest = run->pattern.forest;
    if (run->squares_kept == 0)
        run->squares_kept = forest_size(forest);
    if (forest_size(forest) > 4 * run->squares_kept + LEAST_GARBAGE) {
        forest_collect(forest, KEEP_REUSED_LATELY);
        run->squares_kept = forest_size(forest);
    }
}

hl_status run_store(struct run *run)
{
    if (!run->engine || mpz_cmp(run->stored_at, run->pattern.generation) == 0)
        return HL_OK;
    double start = work_seconds(run);
    if (!run->engine->type->memoises)
        drop_old_states(run);
    TRY(run->engine->type->store(run->engine, &run->pattern.cells));
    mpz_set(run->stored_at, run->pattern.generation);
    charge(run, start, 0);
    return HL_OK;
}

hl_status run_measure(struct run *run, mpz_t population, struct box *bounds)
{
    if (!run->engine)
        return cells_measure(&run->pattern.cells, population, bounds);
    double start = work_seconds(run);
    hl_status status = run->engine->type->measure(run->engine, population, bounds);
    charge(run, start, 0);
    return status;
}

/* Once memory is short, the state last stored is not worth its room in the same trees. */
static hl_status drop_stale_cells(struct run *run)
{
    const struct memory *memory = &run->pattern.forest->memory;
    if (!run->engine->type->memoises || memory->peak_bytes < memory->limit_bytes / 2)
        return HL_OK;
    hl_status status = run_store(run);
    return status == HL_ERR_MEMORY ? HL_OK : status;
}

/* If the cells do not fit, the engine is given up, and the run goes back. */
static hl_status store_or_rewind(struct run *run)
{
    hl_status status = run_store(run);
    if (status == HL_ERR_MEMORY) {
        run->choice.candidates[run->engine_method].failed = true;
        rewind_run(run);
    }
    return status;
}

static hl_status leave_engine(struct run *run)
{
    TRY(store_or_rewind(run));
    run_unload(run);
    return HL_OK;
}

static hl_status load_engine(struct run *run, hl_method method)
{
    const struct engine_type *type = ENGINES[method];
    if (!(run->engine = calloc(1, type->bytes)))
        return FAIL_NO_MEMORY(&run->pattern.forest->failure);
    *run->engine = (struct engine){.type = type,
                                   .pattern = &run->pattern,
                                   .automaton = run->pattern.cells.tree->automaton,
                                   .work = &run->control->work[method]};
    run->engine_method = method;
    mpz_set(run->stored_at, run->pattern.generation);
    hl_status status = type->load(run->engine);
    if (status != HL_OK)
        run_unload(run);
    return status;
}

/* ---- Choosing ---- */

static double share_of_step(const struct engine *engine)
{
    return engine && engine->type->progress ? engine->type->progress(engine) : 0;
}

static hl_status suits(const struct run *run, hl_method method)
{
    const struct pattern *pattern = &run->pattern;
    return ENGINES[method]->suits ? ENGINES[method]->suits(pattern, pattern->cells.tree->automaton)
                                  : HL_OK;
}

/* The cells are up to date. */
static hl_status guess(struct run *run, hl_method method)
{
    const struct pattern *pattern = &run->pattern;
    struct cost cost;
    if (!ENGINES[method]->guess || !run->choice.candidates[method].suits)
        return HL_OK;
    hl_status status = ENGINES[method]->guess(pattern, pattern->cells.tree->automaton, &cost);
    choice_revise(&run->choice, method, status == HL_OK ? cost : (struct cost){INFINITY, INFINITY});
    return status == HL_ERR_MEMORY ? HL_OK : status;
}

static hl_status start_choice(struct run *run)
{
    const struct grid *grid = &run->pattern.grid;
    bool chooses = run->method == HL_METHOD_AUTO;
    for (hl_method method = HL_METHOD_HASHLIFE; method < METHODS; method++) {
        bool memoises = ENGINES[method]->memoises;
        stride_init(&run->strides[method], memoises, grid);
        run->choice.candidates[method] =
            (struct candidate){.suits = suits(run, method) == HL_OK && (memoises || !run->revisits),
                               .memoises = memoises,
                               .awaits_signs = ENGINES[method]->promises != NULL,
                               .believed = {INFINITY, 0}};
        if (chooses)
            TRY(guess(run, method));
    }
    /* Even, since a B0 rule's results all start from even generations. */
    mpz_set(run->origin, run->pattern.generation);
    if (run->pattern.cells.tree->automaton->alternates)
        mpz_clrbit(run->origin, 0);
    run->earlier_results = run->control->work[HL_METHOD_HASHLIFE].results;
    unsigned leaf_level = run->pattern.cells.tree->automaton->leaf_level;
    run->choice.leaf_excess = leaf_level > LEAF_LEVEL ? leaf_level - LEAF_LEVEL : 0;
    choice_first(&run->choice, number_to_double(run->step.most), grid_is_finite(grid));
    return HL_OK;
}

static void look_for_signs(struct run *run)
{
    uint64_t results = run->control->work[HL_METHOD_HASHLIFE].results - run->earlier_results;
    hl_method method = choice_look(&run->choice, results);
    if (method != HL_METHOD_AUTO && run->method == HL_METHOD_AUTO &&
        choice_has_time_for(&run->choice, method, results,
                            run->strides[HL_METHOD_HASHLIFE].leaps ? share_of_step(run->engine)
                                                                   : 0) &&
        ENGINES[method]->promises(&run->pattern))
        run->choice.invited = method;
}

/* Whether HashLife would redo what the engine has done sooner than that could be stored. */
static bool is_worth_less_than_storing(const struct run *run, const mpz_t earliest)
{
    const struct candidate *candidates = run->choice.candidates;
    double done = number_to_double(run->pattern.generation) - number_to_double(run->stored_at);
    return !run->engine->type->memoises && mpz_cmp(run->stored_at, earliest) >= 0 &&
           mpz_sizeinbase(run->pattern.generation, 2) < 50 &&
           done * candidates[HL_METHOD_HASHLIFE].believed.generation <
               candidates[run->engine_method].believed.transfer / 2;
}

/* Let the choice change its mind, on a fresh guess. It may go back, but not past `earliest`. */
static hl_status reconsider(struct run *run, const mpz_t earliest)
{
    struct choice *choice = &run->choice;
    /* From any other generation, the work of a leap that was stopped would be of little use. */
    if (run->strides[choice->current].is_cached && !choice->candidates[choice->current].failed &&
        choice->invited == HL_METHOD_AUTO)
        return HL_OK;
    look_for_signs(run);
    for (hl_method next; (next = choice_next(choice)) != choice->current;) {
        if (next == HL_METHOD_AUTO)
            return HL_ERR_MEMORY;
        if (run->engine && next == HL_METHOD_HASHLIFE && is_worth_less_than_storing(run, earliest))
            rewind_run(run);
        struct effort speed = choice->recent; /* Which leaving is no part of. */
        hl_status status = store_or_rewind(run);
        choice->recent = speed;
        if (status != HL_ERR_MEMORY)
            TRY(status);
        TRY(guess(run, next));
        if (choice_next(choice) != next)
            continue;
        /* What has been measured of the old engine goes with a guess for the same pattern. */
        TRY(guess(run, choice->current));
        choice_switch(choice, next);
    }
    return HL_OK;
}

/* ---- A step ---- */

static bool has_time_left(const struct run *run, double seconds)
{
    const struct stride *stride = &run->strides[run->engine_method];
    bool competes = run->method == HL_METHOD_AUTO && run->engine->type->memoises;
    return seconds <= stride_time_limit(stride) && run->choice.invited == HL_METHOD_AUTO &&
           (!competes ||
            seconds <= choice_allowance(&run->choice, number_to_double(run->step.length),
                                        stride->leaps, run->step_share));
}

static bool is_time_up(void *context)
{
    struct run *run = context;
    look_for_signs(run);
    double seconds = work_seconds(run) - run->step_start;
    if (has_time_left(run, seconds))
        return false;
    run->step_share = share_of_step(run->engine);
    return !has_time_left(run, seconds);
}

static uint64_t work_counted(const struct run *run)
{
    return 2 * run->engine->work->results + run->pattern.cells.tree->work;
}

/* A step that is only too slow, or too long to fit, is no failure: the next will be shorter. */
static hl_status take_step(struct run *run, const mpz_t target, bool chooses)
{
    struct forest *forest = run->pattern.forest;
    struct engine *engine = run->engine;
    struct stride *stride = &run->strides[run->engine_method];
    struct step *step = &run->step;
    mpz_sub(step->most, target, step->generation);
    mpz_sub(step->done, step->generation, run->origin);
    stride_plan(stride, step->done, step->most,
                chooses ? choice_advised_length(&run->choice) : INFINITY, step->length);
    mpz_set_ui(step->done, 0);

    bool leaps = stride->leaps;
    run->step_start = work_seconds(run);
    run->step_share = 0;
    uint64_t work = work_counted(run);
    struct limit time_up = {.is_due = is_time_up, .context = run};
    forest_add_limit(forest, &time_up);
    hl_status status = engine->type->advance(engine, step);
    forest_remove_limit(forest, &time_up);

    mpz_add(run->pattern.generation, run->pattern.generation, step->done);
    double seconds = charge(run, run->step_start, number_to_double(step->done));
    if (status == HL_OK) {
        engine->work->steps++;
        stride_record(stride, step->done, seconds, work_counted(run) - work);
        if (engine->type->memoises && mpz_cmp_ui(step->done, SHORT_STEP) < 0 &&
            ++run->short_steps % SHORT_STEPS_PER_COLLECTION == 0)
            drop_old_states(run);
    } else if (engine->type->memoises && (leaps || time_up.reached || status == HL_ERR_MEMORY)) {
        /* Collections have dropped the work of a step that ran out of memory. */
        double cached = status == HL_ERR_MEMORY ? 0 : run->step_share;
        bool smaller = stride_shorten(stride, cached * number_to_double(step->length));
        run->leap_was_stopped |= leaps;
        if (leaps)
            choice_excuse(&run->choice, stride->is_cached ? seconds : 0);
        if (time_up.reached || (status == HL_ERR_MEMORY && smaller))
            status = HL_OK;
    }
    mpz_set_ui(step->done, 0);
    return status;
}

static hl_status take_steps(struct run *run, const mpz_t target, const mpz_t earliest,
                            double pause_at)
{
    hl_method asked = run->method;
    bool chooses = asked == HL_METHOD_AUTO;
    hl_status status = forest_poll(run->pattern.forest);
    while (status == HL_OK && mpz_cmp(run->pattern.generation, target) < 0) {
        mpz_sub(run->step.most, target, run->pattern.generation);
        if (run->choice.current == HL_METHOD_AUTO)
            TRY(start_choice(run));
        if (chooses)
            TRY(reconsider(run, earliest));
        hl_method method = chooses ? run->choice.current : asked;
        if (run->engine && run->engine_method != method)
            TRY(leave_engine(run));
        status = run->engine ? HL_OK : load_engine(run, method);
        if (status == HL_OK)
            status = drop_stale_cells(run);
        if (status == HL_OK)
            status = take_step(run, target, chooses);
        if (chooses && (status == HL_ERR_MEMORY || status == HL_ERR_UNSUPPORTED))
            run->choice.candidates[method].failed = true;
        else if (status != HL_OK)
            return status;
        if (mpz_cmp(run->pattern.generation, target) == 0 ||
            (status == HL_OK && pause_at < INFINITY && clock_seconds() >= pause_at))
            return HL_OK;
        status = forest_poll(run->pattern.forest);
    }
    return status;
}

/* ---- The owner's wishes ---- */

void run_expect(struct run *run, const mpz_t start, const mpz_t end)
{
    mpz_set(run->start, start);
    mpz_set(run->end, end);
    run->next_report = 0;
}

static double share_done(const struct run *run)
{
    mpz_t done;
    mpz_t whole;
    mpz_inits(done, whole, NULL);
    mpz_add(done, run->pattern.generation, run->step.done);
    mpz_sub(done, done, run->start);
    mpz_sub(whole, run->end, run->start);
    double share = number_ratio(done, whole) +
                   share_of_step(run->engine) * number_ratio(run->step.length, whole);
    mpz_clears(done, whole, NULL);
    return fmin(fmax(share, 0), 1);
}

bool run_is_asked_to_stop(void *context)
{
    struct run *run = context;
    const struct control *control = run->control;
    const struct forest *forest = run->pattern.forest;
    if (control_is_cancelled(run->control))
        return true;
    if (!control->on_progress || forest->on_deep_stack || mpz_cmp(run->start, run->end) >= 0)
        return false;
    double now = clock_seconds();
    if (now < run->next_report)
        return false;
    bool is_first = run->next_report == 0;
    run->next_report = now + REPORT_SECONDS;
    char *generation = is_first ? NULL : number_to_text(run->pattern.generation);
    bool goes_on = !generation || control->on_progress(&(hl_progress){generation, share_done(run),
                                                                      forest->memory.used_bytes},
                                                       control->progress_context);
    free(generation);
    return !goes_on;
}

static hl_status take_steps_within(struct run *run, const mpz_t target, double pause_at,
                                   struct limit *limit)
{
    mpz_t earliest;
    mpz_init_set(earliest, run->pattern.generation);
    forest_add_limit(run->pattern.forest, limit);
    hl_status status = take_steps(run, target, earliest, pause_at);
    forest_remove_limit(run->pattern.forest, limit);
    mpz_clear(earliest);
    return status;
}

hl_status run_check(struct run *run)
{
    TRY(cells_compile(&run->pattern.cells, &run->pattern.rule));
    TRY(rule_check_grid(&run->pattern.rule, &run->pattern.grid, &run->pattern.forest->failure));
    return run->method == HL_METHOD_AUTO ? HL_OK : suits(run, run->method);
}

hl_status run_advance_to(struct run *run, const mpz_t generation, double pause_at)
{
    struct forest *forest = run->pattern.forest;
    if (mpz_cmp(run->pattern.generation, generation) < 0) {
        TRY(run_check(run));
        run->pattern.positioned = true;
    }
    run->choice.candidates[HL_METHOD_HASHLIFE].failed = false;
    struct limit asked = {.is_due = run_is_asked_to_stop, .context = run};
    hl_status status = take_steps_within(run, generation, pause_at, &asked);
    const struct stride *stride = &run->strides[run->engine_method];
    if (asked.reached && run->leap_was_stopped && stride->seconds < WIND_UP_SECONDS &&
        run->engine && run->engine->type->memoises) {
        double deadline = clock_seconds() + WIND_UP_SECONDS;
        take_steps_within(run, generation, INFINITY,
                          &(struct limit){.is_due = deadline_is_due, .context = &deadline});
        return FAIL(&forest->failure, HL_ERR_CANCELLED, "stopped early");
    }
    return status;
}

hl_status run_rest(struct run *run, hl_status status)
{
    size_t most_bytes = run->pattern.forest->memory.limit_bytes / IDLE_BUDGET_SHARE;
    run->leap_was_stopped = false;
    if (!run->engine || (status == HL_OK && run->engine->held_bytes <= most_bytes))
        return status;
    mpz_t reached;
    mpz_init_set(reached, run->pattern.generation);
    struct failure cause;
    if (status != HL_OK)
        cause = run->pattern.forest->failure;
    hl_status stored = run->engine->held_bytes > 0 ? leave_engine(run) : run_store(run);
    if (stored == HL_ERR_MEMORY && status == HL_OK && run->method == HL_METHOD_AUTO) {
        run->method = HL_METHOD_HASHLIFE;
        stored = run_advance_to(run, reached, INFINITY);
        run->method = HL_METHOD_AUTO;
    }
    if (status != HL_OK && stored == HL_OK)
        run->pattern.forest->failure = cause;
    mpz_clear(reached);
    return stored != HL_OK ? stored : status;
}

hl_status run_advance(struct run *run, const mpz_t generations)
{
    mpz_t target;
    mpz_init(target);
    mpz_add(target, run->pattern.generation, generations);
    hl_status status = run_rest(run, run_advance_to(run, target, INFINITY));
    mpz_clear(target);
    return status == HL_OK ? run_store(run) : status;
}
