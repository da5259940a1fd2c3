/*
 * Which engine to use. This knows nothing but seconds, of the run's own work, and generations.
 *
 * The engine at work is held against what the best of the others is believed to take, and gives way
 * once it has lost more than its margin. Beliefs can be wrong or go stale, so each other engine
 * also saves up a small share of the time, and spends it on a trial. Trials come ever further
 * apart. So no mistake, and no freak reading of the clock, costs more than a share of the run.
 *
 * An engine that seldom helps gets no trials until it is invited, on signs that it would.
 */
#ifndef HL_RUN_CHOICE_H
#define HL_RUN_CHOICE_H

#include "engine/engine.h"
#include "run/control.h"

struct effort {
    double seconds, generations;
};

struct candidate {
    bool suits, memoises;
    bool awaits_signs;    /* It is tried only when invited. */
    bool failed;          /* For lack of memory, since its last trial. */
    struct cost believed; /* Infinite where nothing is known. */
    double latest_guess;  /* For a generation. A belief follows the changes in this. */
    double savings;       /* For its next trial, less what its last overspent. */
    double last_tried;    /* In the run's seconds. */
};

struct choice {
    struct candidate candidates[METHODS];
    hl_method current; /* HL_METHOD_AUTO before the start. */
    bool has_led;      /* In this turn. */
    hl_method invited;
    unsigned leaf_excess; /* The levels by which HashLife's leaves are larger than a pattern's. */
    double margin;
    double next_look; /* For signs, in seconds of counted work. */
    double run_seconds, turn_seconds, longest_reading;
    uint64_t turn_steps;
    struct effort recent;
    struct effort behind; /* Since it was last ahead of the best of the others. */
};

/* Take in an engine's guess for the pattern as it is now. */
void choice_revise(struct choice *choice, hl_method method, struct cost guess);

/* The first engine, for a run of about `generations`. The candidates have been described. */
hl_method choice_first(struct choice *choice, double generations, bool may_repeat);

/* The engine whose signs to look for now, after so many of HashLife's results, or HL_METHOD_AUTO.
 */
hl_method choice_look(struct choice *choice, uint64_t results);

/* Whether a change to that engine could still pay, with this `share` of a leap done. */
bool choice_has_time_for(const struct choice *choice, hl_method method, uint64_t results,
                         double share);

/* The engine that should take the next step. HL_METHOD_AUTO if all have failed. */
hl_method choice_next(struct choice *choice);

/* Go over to the engine that choice_next() named. */
void choice_switch(struct choice *choice, hl_method method);

/* The most generations in a step that is not expected to lose more than the engine may. */
double choice_advised_length(const struct choice *choice);

/* How long a step may take. A leap (see stride.h) gets less, but more for the `share` that is done.
 */
double choice_allowance(const struct choice *choice, double generations, bool leap, double share);

void choice_record(struct choice *choice, double seconds, double generations);

/* Judge the current engine afresh. `seconds` of its work are in hand, for its next step to show. */
void choice_excuse(struct choice *choice, double seconds);

#endif
