#include "base/slabs.h"

#include <stdint.h>
#include <stdlib.h>

/* Lies at the start of the free memory that it describes. */
struct free_piece {
    struct free_piece *next, **link;
};

struct slab {
    struct slab *newer;
    char *start;
    uint32_t free_sizes; /* The sizes that `free_lists` has, added up as bits. */
    struct free_piece *free_lists[SLAB_LOG2 + 1]; /* By log2 of the size. */
    /* For each smallest block, log2 of the size of a free piece that starts there. */
    uint8_t free_log2[SLAB_BYTES >> SLAB_MIN_LOG2];
};

static unsigned log2_of(size_t power_of_two)
{
    return (unsigned)__builtin_ctzll(power_of_two);
}

size_t slabs_round_up(size_t bytes)
{
    size_t rounded = (size_t)1 << SLAB_MIN_LOG2;
    while (rounded < bytes)
        rounded *= 2;
    return rounded;
}

static bool holds(const struct slab *slab, const void *block)
{
    return (uintptr_t)block - (uintptr_t)slab->start < SLAB_BYTES;
}

static uint8_t *free_log2_at(struct slab *slab, const void *piece)
{
    return &slab->free_log2[((const char *)piece - slab->start) >> SLAB_MIN_LOG2];
}

static void list_piece(struct slab *slab, void *address, unsigned log2)
{
    struct free_piece *piece = address;
    *piece = (struct free_piece){slab->free_lists[log2], &slab->free_lists[log2]};
    if (piece->next)
        piece->next->link = &piece->next;
    slab->free_lists[log2] = piece;
    slab->free_sizes |= UINT32_C(1) << log2;
    *free_log2_at(slab, piece) = (uint8_t)log2;
}

static void unlist_piece(struct slab *slab, struct free_piece *piece, unsigned log2)
{
    *piece->link = piece->next;
    if (piece->next)
        piece->next->link = piece->link;
    if (!slab->free_lists[log2])
        slab->free_sizes &= ~(UINT32_C(1) << log2);
    *free_log2_at(slab, piece) = 0;
}

bool slabs_add(struct slabs *slabs, void *start)
{
    struct slab **link = &slabs->oldest;
    while (*link)
        link = &(*link)->newer;
    *link = calloc(1, sizeof **link);
    if (*link)
        (*link)->start = start;
    return *link != NULL;
}

void *slabs_remove_free(struct slabs *slabs)
{
    struct slab **link = &slabs->oldest;
    while (*link && (*link)->free_sizes != SLAB_BYTES)
        link = &(*link)->newer;
    struct slab *slab = *link;
    if (!slab)
        return NULL;
    void *start = slab->start;
    *link = slab->newer;
    slabs->free_bytes -= SLAB_BYTES;
    free(slab);
    return start;
}

void *slabs_take(struct slabs *slabs, size_t bytes, const void *rival)
{
    for (struct slab *slab = slabs->oldest; slab && !holds(slab, rival); slab = slab->newer) {
        if (slab->free_sizes < bytes)
            continue;
        unsigned log2 = log2_of(slab->free_sizes & -bytes);
        struct free_piece *piece = slab->free_lists[log2];
        unlist_piece(slab, piece, log2);
        while (log2-- > log2_of(bytes))
            list_piece(slab, (char *)piece + ((size_t)1 << log2), log2);
        slabs->free_bytes -= bytes;
        return piece;
    }
    return NULL;
}

void slabs_give(struct slabs *slabs, void *block, size_t bytes)
{
    struct slab *slab = slabs->oldest;
    while (!holds(slab, block))
        slab = slab->newer;
    slabs->free_bytes += bytes;
    char *piece = block;
    for (; bytes < SLAB_BYTES; bytes *= 2) {
        char *buddy = (uintptr_t)piece & bytes ? piece - bytes : piece + bytes;
        if (*free_log2_at(slab, buddy) != log2_of(bytes))
            break;
        unlist_piece(slab, (void *)buddy, log2_of(bytes));
        piece = buddy < piece ? buddy : piece;
    }
    list_piece(slab, piece, log2_of(bytes));
}
