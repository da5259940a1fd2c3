/*
 * A step of n generations takes one descent. A square whose full step is 2^k is advanced either by
 * all of that, or by the "short" n mod 2^k. If bit k - 1 of n is set, the first half of a short
 * step is full and the second short; if not, the first is short and does it all. A second half with
 * no generations left is a stage of its own, recentre, which just takes the groups' centres.
 *
 * Full results stay in their nodes whatever the step. Short ones are memos, by their count.
 */
#ifndef HL_ENGINE_HASHLIFE_HALVES_H
#define HL_ENGINE_HASHLIFE_HALVES_H

#include "engine/hashlife/tasks.h"

enum batch_stage {
    STAGE_JOIN = LAST_STAGE,
    STAGE_KERNEL,
    STAGE_SPLIT,
    STAGE_REGROUP,
    STAGE_SPLIT_SHORT, /* These two ask for short results. */
    STAGE_REGROUP_SHORT,
    STAGE_RECENTRE,
    BATCH_STAGES,
};

/* One step: its tasks, and how far they go. */
struct descent {
    struct tasks tasks;
    mpz_srcptr count;
    bool odd; /* It starts from an odd generation of a B0 rule, and so the count is 1. */
    size_t count_bits, lowest_bit;
    void *context; /* For any further stages. */
};

static inline const struct descent *descent_of(const struct worker *worker)
{
    return (const struct descent *)worker->tasks;
}

/* The count is not 0, and the tasks have their tree. */
void descent_set_count(struct descent *descent, const mpz_t count, bool odd);

/* How a step divides, at a level above the kernel's. */
enum halves {
    SHORT_THEN_NONE,
    FULL_THEN_NONE,
    FULL_THEN_SHORT,
    FULL_THEN_FULL,
};

/* Of this step's short results. */
enum halves descent_halves(const struct descent *descent, unsigned level);
uint64_t descent_detail(const struct descent *descent, unsigned level);

static inline struct memo_key descent_key(const struct descent *descent, unsigned level,
                                          node_id square)
{
    return memo_key_of(MEMO_SHORT_RESULT, square, 0, descent_detail(descent, level));
}

/* What the kernel does for a full result, or a short one. */
unsigned descent_kernel_generations(const struct descent *descent, bool full);

#endif
