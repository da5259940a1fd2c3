/*
 * RESULT (see result.h) for many squares at once, and for any number of generations.
 *
 * The plain recursion spends its time waiting for one cache miss after another. Here each of its
 * calls is a task (see tasks.h), and a round interns the keys of a whole batch of tasks together,
 * so that their misses overlap. The stages are those of the diagram:
 *
 *   split:    find the nine parts, and ask for their results;
 *   regroup:  find the four groups, and ask for theirs;
 *   join:     find the square that those make, which is the result.
 *
 * halves.h has what changes for a step of any length, and centres.h the kernel's stage.
 */
#ifndef HL_ENGINE_HASHLIFE_BATCH_H
#define HL_ENGINE_HASHLIFE_BATCH_H

#include "engine/hashlife/halves.h"

/* For the tree's automaton. The count is not 0. The caller then sets the tasks' goal. */
void descent_init(struct descent *descent, struct tree *tree, const mpz_t count, bool odd);

/* For a square, and for a memo with a descent_key(). */
task_start_fn batch_start_full, batch_start_short;

round_fn batch_round;

#endif
