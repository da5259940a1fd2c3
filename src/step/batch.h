/*
 * A batch: distinct squares of one level that are advanced together.
 *
 * The result of a square of level k is its centre, of level k - 1, up to 2^(k-2) generations on.
 * Above the kernel's level it is found in three phases:
 *
 *   1. open:    cut each square into nine overlapping ones of level k - 1, and get their results;
 *   2. regroup: join those nine into four squares of level k - 1, and get their results;
 *   3. close:   join those four into the result.
 *
 * "Get their results" lists the squares whose result is not cached, and the caller advances those
 * as further batches before the next phase. Doing each phase for many squares at once keeps many
 * memory loads in flight, and makes it a parallel loop.
 *
 * A slot receives one result word. While its result is on its way, a slot or a node instead holds
 * one more than the number of the slot that will receive it, so each square is listed once.
 */
#ifndef HL_STEP_BATCH_H
#define HL_STEP_BATCH_H

#include "kernel/kernel.h"
#include "tree/tree.h"

enum {
    KERNEL_LEVEL = LEAF_LEVEL + 1,
};

/* Squares that need a result, and the slot for each. */
struct wanted {
    node_id *ids;
    uint32_t *places;
    uint32_t *slots;
    size_t count;
};

struct batch {
    struct tree *tree;
    const struct kernel *kernel;
    const struct transition *const *transitions;
    unsigned level;
    bool full; /* Whether this is the longest step for the level, whose result the node keeps. */
    struct wanted squares;

    /* Above KERNEL_LEVEL. */
    uint32_t *nine, *four; /* Slots, for each square. */
    struct wanted parts;   /* Room for nine for each square. */
    uint32_t *copies;      /* Likewise: the slots that name another slot. */

    /* For the phase under way. */
    bool parts_full;         /* If not, the slots just get the parts' ids, and nothing is listed. */
    bool shared;             /* Whether several threads are at work. */
    bool notes_reuse;        /* Whether to tell the collector which results are reused. */
    _Atomic uint64_t listed; /* The number of parts, and above bit 32 the number of copies. */
};

/* Each needs room in the store that it adds to, for as many items a square as its comment says. */
void batch_open(struct batch *batch);    /* 5 of level - 1 */
void batch_regroup(struct batch *batch); /* 4 of level - 1 */
void batch_close(struct batch *batch);   /* 1 of level - 1 */

/* In place of batch_regroup() when no generations are left: just take the centres. */
void batch_recentre(struct batch *batch); /* 4 of level - 2 */

/* All that a batch of KERNEL_LEVEL needs. */
void batch_run_kernel(struct batch *batch, unsigned generations); /* 1 leaf */

#endif
