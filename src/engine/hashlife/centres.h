/* The stages of batch.h that find a square's centre at once, and ask for no other result. */
#ifndef HL_ENGINE_HASHLIFE_CENTRES_H
#define HL_ENGINE_HASHLIFE_CENTRES_H

#include "engine/hashlife/halves.h"

/* Rounds of STAGE_KERNEL, and of STAGE_RECENTRE. */
round_fn centres_advance, centres_take;

/* From the results of the nine parts of a square of `level`, to the centres of its four groups. */
struct recentring {
    unsigned level;
    const result_word *results;
    node_id *centres; /* May be where `results` are. After a failure they mean nothing. */
};

/* For up to a round's worth. Gives NULL, or a store that has no room. */
struct store *centres_find(const struct worker *worker, const struct recentring *squares,
                           size_t count);

#endif
