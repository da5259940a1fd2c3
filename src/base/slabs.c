#include "base/slabs.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Lies at the start of the free memory that it describes. */
struct free_piece {
    struct free_piece *next, **link;
};

/* Ledgers are sorted by address. */
struct slab_ledger {
    uintptr_t address;
    uint8_t *free_log2; /* For each smallest block: the size of a free piece that starts there. */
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

/* The number of slabs that start at or before `address`. */
static size_t ledgers_up_to(const struct slabs *slabs, const void *address)
{
    size_t low = 0;
    size_t high = slabs->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (slabs->ledgers[middle].address <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint8_t *free_log2_at(const struct slabs *slabs, const void *address)
{
    const struct slab_ledger *ledger = &slabs->ledgers[ledgers_up_to(slabs, address) - 1];
    return &ledger->free_log2[((uintptr_t)address - ledger->address) >> SLAB_MIN_LOG2];
}

static void list_piece(struct slabs *slabs, void *address, unsigned log2)
{
    struct free_piece *piece = address;
    *piece = (struct free_piece){slabs->free_lists[log2], &slabs->free_lists[log2]};
    if (piece->next)
        piece->next->link = &piece->next;
    slabs->free_lists[log2] = piece;
    *free_log2_at(slabs, piece) = (uint8_t)log2;
    slabs->free_bytes += (size_t)1 << log2;
}

static void unlist_piece(struct slabs *slabs, struct free_piece *piece, unsigned log2)
{
    *piece->link = piece->next;
    if (piece->next)
        piece->next->link = piece->link;
    *free_log2_at(slabs, piece) = 0;
    slabs->free_bytes -= (size_t)1 << log2;
}

bool slabs_add(struct slabs *slabs, void *slab)
{
    uint8_t *free_log2 = calloc(SLAB_BYTES >> SLAB_MIN_LOG2, 1);
    struct slab_ledger *ledgers =
        free_log2 ? realloc(slabs->ledgers, (slabs->count + 1) * sizeof *ledgers) : NULL;
    if (!ledgers) {
        free(free_log2);
        return false;
    }
    slabs->ledgers = ledgers;
    size_t place = ledgers_up_to(slabs, slab);
    memmove(&ledgers[place + 1], &ledgers[place], (slabs->count++ - place) * sizeof *ledgers);
    ledgers[place] = (struct slab_ledger){(uintptr_t)slab, free_log2};
    return true;
}

void *slabs_remove_free(struct slabs *slabs)
{
    struct free_piece *slab = slabs->free_lists[SLAB_LOG2];
    if (!slab)
        return NULL;
    unlist_piece(slabs, slab, SLAB_LOG2);
    size_t place = ledgers_up_to(slabs, slab) - 1;
    struct slab_ledger *ledger = &slabs->ledgers[place];
    free(ledger->free_log2);
    memmove(ledger, ledger + 1, (--slabs->count - place) * sizeof *ledger);
    if (slabs->count == 0) {
        free(slabs->ledgers);
        slabs->ledgers = NULL;
    }
    return slab;
}

void *slabs_take(struct slabs *slabs, size_t bytes)
{
    unsigned wanted = log2_of(bytes);
    for (unsigned log2 = wanted; log2 <= SLAB_LOG2; log2++) {
        struct free_piece *piece = slabs->free_lists[log2];
        if (!piece)
            continue;
        unlist_piece(slabs, piece, log2);
        while (log2-- > wanted)
            list_piece(slabs, (char *)piece + ((size_t)1 << log2), log2);
        return piece;
    }
    return NULL;
}

void slabs_give(struct slabs *slabs, void *block, size_t bytes)
{
    char *piece = block;
    for (; bytes < SLAB_BYTES; bytes *= 2) {
        char *buddy = (uintptr_t)piece & bytes ? piece - bytes : piece + bytes;
        if (*free_log2_at(slabs, buddy) != log2_of(bytes))
            break;
        unlist_piece(slabs, (void *)buddy, log2_of(bytes));
        piece = buddy < piece ? buddy : piece;
    }
    list_piece(slabs, piece, log2_of(bytes));
}
