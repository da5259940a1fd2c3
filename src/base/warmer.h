/*
 * Has an idle worker fault in pages before they are needed. In a virtual machine fresh memory can
 * cost 2 ms a megabyte, which is a third of a run whose batches are too narrow to share.
 */
#ifndef HL_BASE_WARMER_H
#define HL_BASE_WARMER_H

#include "base/pool.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    WARMER_RANGES = 16,
};

struct warmer {
    struct pool *pool;
    pthread_mutex_t mutex; /* For the ranges. */
    struct cold_range {
        char *start, *end;
    } ranges[WARMER_RANGES];
    size_t count;
    char *_Atomic touching;
};

/* `pool` may be NULL. If not, it must be freed before the warmer goes. */
void warmer_init(struct warmer *warmer, struct pool *pool);

/* Only a hint. The range is whole huge pages. */
void warmer_add(struct warmer *warmer, void *start, size_t bytes);

/* Call before a range is moved or unmapped. */
void warmer_forget(struct warmer *warmer, const void *start, size_t bytes);

#endif
