/*
 * Small blocks, cut from slabs of one huge page by the buddy method.
 *
 * A tree has an array and an index for each of its many levels, most of them far smaller than a
 * huge page. Packing them together saves page faults and TLB misses, and lets the budget count
 * exactly what is resident, which no malloc() tells. Blocks come from the oldest slab that has
 * room, so that the newest can drain.
 */
#ifndef HL_BASE_SLABS_H
#define HL_BASE_SLABS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    SLAB_MIN_LOG2 = 8,
    SLAB_LOG2 = 21,
    SLAB_BYTES = 1 << SLAB_LOG2,
    SLAB_MAX_BLOCK_BYTES = SLAB_BYTES / 2,
};

/* All zero holds no slab. */
struct slabs {
    struct slab *oldest;
    size_t free_bytes;
};

/* The size of block, a power of two, that holds `bytes`. */
size_t slabs_round_up(size_t bytes);

/* Take over `start`, SLAB_BYTES aligned to that, as one block in use. False if out of memory. */
bool slabs_add(struct slabs *slabs, void *start);

/* Hand back a slab that is wholly free, or NULL. */
void *slabs_remove_free(struct slabs *slabs);

/*
 * A block of a size from slabs_round_up(), or NULL if another slab is needed. If `rival` is a
 * block, only slabs older than its own will do.
 */
void *slabs_take(struct slabs *slabs, size_t bytes, const void *rival);

/* Return a block, or the upper half of one. */
void slabs_give(struct slabs *slabs, void *block, size_t bytes);

#endif
