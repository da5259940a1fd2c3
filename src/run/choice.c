#include "run/choice.h"

#include <math.h>

static const double LEAST_MARGIN_SECONDS = 200e-6; /* A few steps of HashLife on a small pattern. */
static const double TRIAL_SHARE = 1.0 / 8;
static const double TRIAL_SPACING = 1.25;

/* Or as long as the run so far, or twice an earlier reading. More may be a freak. */
static const double BELIEVED_SECONDS = 5e-3;

/* A step that is stopped gains nothing, so it may take this many times what the rival would. */
static const double OVERRUN = 3;

/* A leap is held against a guess, which counts cells that may turn out to sleep. */
static const double GUESS_TRUST = 0.5;

/* A steady engine shows its speed at once. The slower it is believed to be, the less it saves. */
static const double STEADY_MARGIN_SHARE = 1.0 / 32;
static const double LEAST_TRIAL_SHARE = 1.0 / 128;
static const double STEADY_TRIAL_GENERATIONS = 8;

/* Signs are strong evidence, so the engine that they name gets long to prove itself. */
static const double RESULT_SECONDS = 80e-9;
static const double FIRST_LOOK_SECONDS = 0.016;
static const double LOOK_SPACING = 1.3;
static const double LOOK_SPACING_AFTER_LOSS = 4;
static const double INVITED_TRANSFER_SHARE = 0.8; /* The run may be about to end. */
static const double INVITED_MARGIN_SHARE = 1.0 / 2;
static const double TRIAL_SHARE_BESIDE_INVITED = 1.0 / 32;

/* A bounded grid may well repeat before more than this. */
static const double FORESEEN_GENERATIONS = 8192;

static double seconds_each(struct effort effort)
{
    return effort.generations > 0 ? effort.seconds / effort.generations : INFINITY;
}

static bool is_available(const struct choice *choice, hl_method method)
{
    const struct candidate *candidate = &choice->candidates[method];
    return method != choice->current && candidate->suits && !candidate->failed &&
           !candidate->awaits_signs && isfinite(candidate->believed.transfer);
}

/* The best of the others, or HL_METHOD_AUTO, whose cost is infinite. */
static hl_method find_rival(const struct choice *choice)
{
    hl_method best = HL_METHOD_AUTO;
    for (hl_method method = HL_METHOD_HASHLIFE; method < METHODS; method++) {
        if (is_available(choice, method) &&
            (best == HL_METHOD_AUTO || choice->candidates[method].believed.generation <
                                           choice->candidates[best].believed.generation))
            best = method;
    }
    return best;
}

static struct cost rival_cost(const struct choice *choice)
{
    hl_method rival = find_rival(choice);
    return rival != HL_METHOD_AUTO ? choice->candidates[rival].believed
                                   : (struct cost){INFINITY, INFINITY};
}

void choice_revise(struct choice *choice, hl_method method, struct cost guess)
{
    struct candidate *candidate = &choice->candidates[method];
    double error = candidate->believed.generation / candidate->latest_guess;
    candidate->believed.generation = guess.generation * (error > 0 && isfinite(error) ? error : 1);
    candidate->believed.transfer = guess.transfer;
    candidate->latest_guess = guess.generation;
    /* One that does not fit is looked at again, later and later. */
    if (isinf(guess.transfer)) {
        candidate->savings = 0;
        candidate->last_tried = choice->run_seconds;
    }
}

/* What it takes for an engine to show anything. Under a long range HashLife's least is dear. */
static double least_trial(const struct choice *choice, hl_method method)
{
    return ldexp(LEAST_MARGIN_SECONDS,
                 choice->candidates[method].memoises ? 2 * (int)choice->leaf_excess : 0);
}

hl_method choice_first(struct choice *choice, double generations, bool may_repeat)
{
    choice->current = HL_METHOD_HASHLIFE;
    hl_method rival = find_rival(choice);
    struct cost cost = rival_cost(choice);
    double foreseen = may_repeat ? fmin(generations, FORESEEN_GENERATIONS) : generations;
    double share = TRIAL_SHARE * foreseen * cost.generation;
    /* A first trial is best made at once, when it has the most to win. */
    choice->margin = fmax(may_repeat && isfinite(share) ? share : 0, LEAST_MARGIN_SECONDS);
    if (share + cost.transfer < least_trial(choice, HL_METHOD_HASHLIFE))
        choice_switch(choice, rival);
    return choice->current;
}

static bool is_due_for_trial(const struct choice *choice, hl_method method)
{
    const struct candidate *candidate = &choice->candidates[method];
    double price =
        least_trial(choice, method) + choice->candidates[choice->current].believed.transfer;
    if (!candidate->memoises && isfinite(candidate->believed.transfer))
        price += candidate->believed.transfer + STEADY_TRIAL_GENERATIONS * candidate->latest_guess;
    return method != choice->current && candidate->savings >= price &&
           choice->run_seconds >= TRIAL_SPACING * candidate->last_tried;
}

static double loss_against(const struct choice *choice, struct cost rival)
{
    const struct effort *behind = &choice->behind;
    return behind->seconds - (behind->generations > 0 ? behind->generations * rival.generation : 0);
}

/* What the current engine may yet lose. */
static double slack_of(const struct choice *choice, struct cost rival)
{
    const struct candidate *current = &choice->candidates[choice->current];
    double share = current->memoises ? TRIAL_SHARE : STEADY_MARGIN_SHARE;
    return fmax(choice->margin, share * choice->turn_seconds) + rival.transfer -
           loss_against(choice, rival);
}

/* The signs are in what HashLife has lately made. The looks come ever further apart. */
hl_method choice_look(struct choice *choice, uint64_t results)
{
    double seconds = (double)results * RESULT_SECONDS;
    if (choice->current != HL_METHOD_HASHLIFE ||
        seconds < fmax(choice->next_look, FIRST_LOOK_SECONDS))
        return HL_METHOD_AUTO;
    for (hl_method method = HL_METHOD_HASHLIFE; method < METHODS; method++) {
        const struct candidate *candidate = &choice->candidates[method];
        if (candidate->awaits_signs && candidate->suits &&
            candidate->believed.transfer < INVITED_TRANSFER_SHARE * seconds) {
            choice->next_look = LOOK_SPACING * seconds;
            return method;
        }
    }
    return HL_METHOD_AUTO;
}

bool choice_has_time_for(const struct choice *choice, hl_method method, uint64_t results,
                         double share)
{
    double left = (double)results * RESULT_SECONDS * (1 - share);
    return choice->candidates[method].believed.transfer * share <= INVITED_TRANSFER_SHARE * left;
}

/* A steady engine's first step touches all its cells, so it says little about the next. */
static bool is_warming_up(const struct choice *choice)
{
    return !choice->candidates[choice->current].memoises && choice->turn_steps == 1;
}

hl_method choice_next(struct choice *choice)
{
    if (choice->invited != HL_METHOD_AUTO)
        return choice->invited;
    if (choice->candidates[choice->current].failed)
        return find_rival(choice);
    if (is_warming_up(choice))
        return choice->current;
    struct cost rival = rival_cost(choice);
    if (slack_of(choice, rival) <= 0) {
        if (seconds_each(choice->recent) > rival.generation)
            return find_rival(choice);
        choice->behind = (struct effort){0};
    }
    bool had_its_trial = choice->turn_seconds >= choice->margin;
    for (hl_method method = HL_METHOD_HASHLIFE; method < METHODS && had_its_trial; method++) {
        if (is_due_for_trial(choice, method))
            return method;
    }
    return choice->current;
}

void choice_switch(struct choice *choice, hl_method method)
{
    struct candidate *old = &choice->candidates[choice->current];
    struct candidate *new = &choice->candidates[method];
    if (choice->recent.seconds > 0)
        old->believed.generation = seconds_each(choice->recent);
    double overspent = choice->has_led ? 0 : loss_against(choice, new->believed) - choice->margin;
    old->savings = -fmin(fmax(overspent, 0), choice->run_seconds * TRIAL_SHARE);
    old->last_tried = choice->run_seconds;
    choice->margin = fmax(new->memoises ? new->savings : 0, LEAST_MARGIN_SECONDS);
    if (new->awaits_signs)
        choice->margin = INVITED_MARGIN_SHARE * choice->run_seconds + new->believed.transfer;
    if (old->awaits_signs)
        choice->next_look *= LOOK_SPACING_AFTER_LOSS;
    choice->invited = HL_METHOD_AUTO;
    new->failed = false;
    choice->current = method;
    choice->has_led = false;
    choice->turn_seconds = 0;
    choice->turn_steps = 0;
    choice->recent = choice->behind = (struct effort){0};
}

double choice_advised_length(const struct choice *choice)
{
    const struct candidate *current = &choice->candidates[choice->current];
    struct cost rival = rival_cost(choice);
    double own = choice->recent.generations > 0 ? seconds_each(choice->recent)
                                                : current->believed.generation;
    return own > rival.generation ? slack_of(choice, rival) / (own - rival.generation) : INFINITY;
}

double choice_allowance(const struct choice *choice, double generations, bool leap, double share)
{
    struct cost rival = rival_cost(choice);
    double rival_seconds = generations * rival.generation;
    /* To stop a leap costs about as much again as a transfer, in steps that find its work. */
    return slack_of(choice, rival) +
           (leap ? rival.transfer + (TRIAL_SHARE + share * GUESS_TRUST) * rival_seconds
                 : OVERRUN * rival_seconds);
}

static double trial_share(const struct choice *choice, const struct candidate *candidate)
{
    if (candidate->memoises)
        return choice->candidates[choice->current].awaits_signs ? TRIAL_SHARE_BESIDE_INVITED
                                                                : TRIAL_SHARE;
    double odds = seconds_each(choice->recent) / candidate->believed.generation;
    return fmax(TRIAL_SHARE * fmin(odds, 1), LEAST_TRIAL_SHARE);
}

static void judge_step(struct choice *choice, double seconds, double generations)
{
    if (generations > 0 && is_warming_up(choice))
        choice->recent = (struct effort){0};
    choice->turn_steps += generations > 0;
    if (choice->recent.seconds > choice->turn_seconds / 4)
        choice->recent =
            (struct effort){choice->recent.seconds / 2, choice->recent.generations / 2};
    choice->recent.seconds += seconds;
    choice->recent.generations += generations;
    choice->behind.seconds += seconds;
    choice->behind.generations += generations;
    if (seconds_each(choice->behind) < rival_cost(choice).generation) {
        choice->behind = (struct effort){0};
        choice->has_led = true;
    }
}

void choice_record(struct choice *choice, double seconds, double generations)
{
    double precedent = fmax(choice->run_seconds, 2 * choice->longest_reading);
    double credible = fmin(seconds, fmax(precedent, BELIEVED_SECONDS));
    choice->longest_reading = fmax(choice->longest_reading, seconds);
    choice->run_seconds += credible;
    choice->turn_seconds += credible;
    if (seconds <= credible)
        judge_step(choice, seconds, generations);
    for (hl_method method = HL_METHOD_HASHLIFE; method < METHODS; method++) {
        struct candidate *candidate = &choice->candidates[method];
        if (method != choice->current && candidate->suits && !candidate->awaits_signs)
            candidate->savings += credible * trial_share(choice, candidate);
    }
}

void choice_excuse(struct choice *choice, double seconds)
{
    choice->recent = (struct effort){seconds, 0};
    choice->behind = (struct effort){0};
}
