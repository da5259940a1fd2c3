/* Advancing a pattern, to one generation or through a series. */
#include "api/handles.h"

#include "base/number.h"

struct series {
    mpz_t start, end;
    mpz_t every; /* 0 unless the steps are equal. */
    bool doubling;
};

static hl_status find_end(hl_pattern *pattern, const hl_schedule *schedule, struct series *series)
{
    struct failure *failure = handle_failure(pattern);
    if (!schedule->generations == !schedule->to)
        return FAIL(failure, HL_ERR_ARGUMENT, "give either a count or a final generation");
    TRY(number_parse_count(series->end, schedule->to ? schedule->to : schedule->generations,
                           failure));
    if (schedule->generations)
        mpz_add(series->end, series->end, series->start);
    if (mpz_cmp(series->end, series->start) < 0) {
        gmp_snprintf(failure->message, sizeof failure->message,
                     "cannot run backwards: the pattern is already at generation %Zd",
                     series->start);
        return HL_ERR_ARGUMENT;
    }
    /* A later generation could be saved, but not read back. */
    if (mpz_sizeinbase(series->end, 10) > NUMBER_MAX_DIGITS &&
        gmp_snprintf(NULL, 0, "%Zd", series->end) > NUMBER_MAX_DIGITS)
        return FAIL(failure, HL_ERR_TOO_LARGE, "the final generation would have over %d digits",
                    NUMBER_MAX_DIGITS);
    return HL_OK;
}

static hl_status plan_series(hl_pattern *pattern, const hl_schedule *schedule,
                             struct series *series)
{
    struct failure *failure = handle_failure(pattern);
    TRY(find_end(pattern, schedule, series));
    if (!schedule->every)
        return HL_OK;
    if (schedule->doubling)
        return FAIL(failure, HL_ERR_ARGUMENT, "steps cannot be both equal and doubling");
    TRY(number_parse_count(series->every, schedule->every, failure));
    if (mpz_sgn(series->every) == 0)
        return FAIL(failure, HL_ERR_ARGUMENT, "the step of a series must be at least 1");
    return HL_OK;
}

static void next_step(const struct series *series, const mpz_t generation, mpz_t step)
{
    mpz_t left;
    mpz_init(left);
    mpz_sub(left, series->end, generation);
    mpz_set(step, series->every);
    if (series->doubling && mpz_cmp(generation, series->start) == 0)
        mpz_set_ui(step, 1);
    else if (series->doubling)
        mpz_sub(step, generation, series->start);
    if (mpz_sgn(step) == 0 || mpz_cmp(step, left) > 0)
        mpz_swap(step, left);
    mpz_clear(left);
}

static hl_status call(hl_visit_fn *visit, hl_pattern *pattern, void *context)
{
    if (visit && !visit(pattern, context))
        return FAIL(handle_failure(pattern), HL_ERR_CANCELLED, "stopped early");
    return HL_OK;
}

static hl_status run_series(hl_pattern *pattern, const struct series *series, hl_visit_fn *visit,
                            void *context)
{
    mpz_srcptr generation = pattern->pattern.generation;
    bool visits_start = series->doubling || mpz_sgn(series->every) > 0;
    mpz_t step;
    mpz_init(step);
    hl_status status = stepper_advance(pattern->stepper, step);
    if (status == HL_OK && (visits_start || mpz_cmp(generation, series->end) == 0))
        status = call(visit, pattern, context);
    while (status == HL_OK && mpz_cmp(generation, series->end) < 0) {
        next_step(series, generation, step);
        status = stepper_advance(pattern->stepper, step);
        if (status == HL_OK)
            status = call(visit, pattern, context);
    }
    mpz_clear(step);
    return status;
}

hl_status hl_pattern_run(hl_pattern *pattern, const hl_schedule *schedule, hl_visit_fn *visit,
                         void *context)
{
    struct control *control = &pattern->engine->control;
    struct series series = {.doubling = schedule->doubling};
    mpz_init_set(series.start, pattern->pattern.generation);
    mpz_inits(series.end, series.every, NULL);
    hl_status status = plan_series(pattern, schedule, &series);
    if (status == HL_OK && !pattern->stepper)
        status = stepper_new(&pattern->pattern, control, &pattern->stepper);
    if (status == HL_OK) {
        struct course course = {series.start, series.end, pattern->pattern.generation, 0};
        struct course *outer = control->course;
        control->course = &course;
        status = run_series(pattern, &series, visit, context);
        control->course = outer;
    }
    mpz_clears(series.start, series.end, series.every, NULL);
    return status;
}

hl_status hl_pattern_advance(hl_pattern *pattern, const char *generations)
{
    return hl_pattern_run(pattern, &(hl_schedule){.generations = generations}, NULL, NULL);
}
