#include "step/batch.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum {
    OPEN_CHUNK = STORE_MAX_KEYS / 5,
    REGROUP_CHUNK = STORE_MAX_KEYS / 4,
    CLOSE_CHUNK = STORE_MAX_KEYS,
    KERNEL_CHUNK_PLANES = 32,
    MAX_PARTS = 9 * OPEN_CHUNK,
};

static size_t TUNE(const char *name, size_t value)
{
    const char *t = getenv(name);
    return t ? (size_t)atol(t) : value;
}
size_t MIN_SHARED_SQUARES, MIN_SHARED_KERNELS;
__attribute__((constructor)) static void tune(void)
{
    MIN_SHARED_SQUARES = TUNE("SQ", 512);
    MIN_SHARED_KERNELS = TUNE("KE", 128);
}

/* The squares that one thread finds to need a result, before they join the batch's list. */
struct listing {
    node_id ids[MAX_PARTS + 1];
    uint32_t places[MAX_PARTS + 1];
};

static struct store *store_below(const struct batch *batch, unsigned depth)
{
    return &batch->tree->stores[batch->level - depth];
}

/* Run a phase in chunks, on several threads if there are at least `min_shared` squares. */
INLINE void for_chunks(struct batch *batch, pool_task_fn *task, void *context, size_t chunk,
                       size_t min_shared)
{
    size_t count = batch->squares.count;
    struct pool *pool = batch->tree->forest->pool;
    batch->shared = count >= min_shared && pool_threads(pool) > 1;
    if (batch->shared) {
        pool_run(pool, task, context, count, chunk);
        return;
    }
    for (size_t begin = 0; begin < count; begin += chunk)
        task(context, begin, count - begin < chunk ? count : begin + chunk);
}

/*
 * Replace the ids in `count` slots from `first` by their squares' result words, and list the
 * squares that have none. Two threads may both list a square, which only repeats its work. Written
 * without branches, since whether a result is known cannot be predicted.
 */
static void look_up_results(struct batch *batch, size_t first, size_t count)
{
    struct node *nodes = store_nodes(store_below(batch, 1));
    uint32_t *slots = batch->parts.slots;
    struct listing listing;
    size_t listed = 0;
    _Atomic uint32_t unchanged;
    for (uint32_t place = (uint32_t)first; place < first + count; place++) {
        node_id id = slots[place];
        uint32_t old = atomic_load_explicit(&nodes[id].result, memory_order_relaxed);
        uint32_t word = old | (-(uint32_t)result_is_known(old) & RESULT_REUSED) |
                        (-(uint32_t)(old == 0) & (place + 1));
        _Atomic uint32_t *targets[2] = {&unchanged, &nodes[id].result};
        atomic_store_explicit(targets[word != old], word, memory_order_relaxed);
        slots[place] = word;
        listing.ids[listed] = id;
        listing.places[listed] = place;
        listed += old == 0;
    }
    if (listed == 0)
        return;
    size_t start = atomic_load_explicit(&batch->listed, memory_order_relaxed);
    if (batch->shared)
        start = atomic_fetch_add_explicit(&batch->listed, listed, memory_order_relaxed);
    else
        atomic_store_explicit(&batch->listed, start + listed, memory_order_relaxed);
    memcpy(batch->parts.ids + start, listing.ids, listed * sizeof *listing.ids);
    memcpy(batch->parts.places + start, listing.places, listed * sizeof *listing.places);
}

/* The id in a slot whose result has arrived, there or in the slot that it names. */
INLINE node_id slot_id(const uint32_t *slots, size_t place)
{
    size_t places[2] = {slots[place] - 1, place};
    return slots[places[result_is_known(slots[place])]] & RESULT_ID_MASK;
}

INLINE struct quad middle_of(struct quad nw, struct quad ne, struct quad sw, struct quad se)
{
    return (struct quad){{nw.child[SE], ne.child[SW], sw.child[NE], se.child[NW]}};
}

INLINE struct quad between_sides(struct quad west, struct quad east)
{
    return (struct quad){{west.child[NE], east.child[NW], west.child[SE], east.child[SW]}};
}

INLINE struct quad between_stacked(struct quad north, struct quad south)
{
    return (struct quad){{north.child[SW], north.child[SE], south.child[NW], south.child[NE]}};
}

static void open_chunk(void *context, size_t begin, size_t end)
{
    struct batch *batch = context;
    assert(begin < end);
    const struct node *squares = store_nodes(store_below(batch, 0));
    const struct node *quarters = store_nodes(store_below(batch, 1));
    size_t count = end - begin;
    struct quad quads[OPEN_CHUNK];
    struct quad keys[OPEN_CHUNK][5];
    node_id ids[OPEN_CHUNK][5];

    for (size_t i = 0; i < count; i++) {
        quads[i] = squares[batch->squares.ids[begin + i]].quad;
#pragma GCC unroll 4
        for (unsigned quadrant = 0; quadrant < 4; quadrant++)
            __builtin_prefetch(&quarters[quads[i].child[quadrant]].quad.child[SE]);
    }
    for (size_t i = 0; i < count; i++) {
        struct quad nw = quarters[quads[i].child[NW]].quad;
        struct quad ne = quarters[quads[i].child[NE]].quad;
        struct quad sw = quarters[quads[i].child[SW]].quad;
        struct quad se = quarters[quads[i].child[SE]].quad;
        keys[i][0] = between_sides(nw, ne);
        keys[i][1] = between_stacked(nw, sw);
        keys[i][2] = middle_of(nw, ne, sw, se);
        keys[i][3] = between_stacked(ne, se);
        keys[i][4] = between_sides(sw, se);
    }
    store_intern(store_below(batch, 1), keys, 5 * count, ids[0], batch->shared);
    for (size_t i = 0; i < count; i++) {
        const node_id *corner = quads[i].child;
        const node_id nine[9] = {corner[NW], ids[i][0], corner[NE], /* */
                                 ids[i][1],  ids[i][2], ids[i][3],  /* */
                                 corner[SW], ids[i][4], corner[SE]};
        memcpy(&batch->nine[9 * (begin + i)], nine, sizeof nine);
    }
    if (batch->parts_full)
        look_up_results(batch, 9 * begin, 9 * count);
}

void batch_open(struct batch *batch)
{
    for_chunks(batch, open_chunk, batch, OPEN_CHUNK, MIN_SHARED_SQUARES);
}

/* The four overlapping groups of four among a square's nine results. */
INLINE void group_results(const struct batch *batch, size_t square, struct quad groups[4])
{
    node_id nine[9];
#pragma GCC unroll 9
    for (size_t i = 0; i < 9; i++)
        nine[i] = slot_id(batch->nine, 9 * square + i);
#pragma GCC unroll 4
    for (unsigned quadrant = 0; quadrant < 4; quadrant++) {
        const node_id *from = &nine[quadrant / 2 * 3 + quadrant % 2];
        groups[quadrant] = (struct quad){{from[0], from[1], from[3], from[4]}};
    }
}

static void regroup_chunk(void *context, size_t begin, size_t end)
{
    struct batch *batch = context;
    struct quad keys[REGROUP_CHUNK][4];
    for (size_t square = begin; square < end; square++)
        group_results(batch, square, keys[square - begin]);
    store_intern(store_below(batch, 1), keys, 4 * (end - begin), &batch->four[4 * begin],
                 batch->shared);
    if (batch->parts_full)
        look_up_results(batch, 4 * begin, 4 * (end - begin));
}

void batch_regroup(struct batch *batch)
{
    for_chunks(batch, regroup_chunk, batch, REGROUP_CHUNK, MIN_SHARED_SQUARES);
}

/* Advance squares of KERNEL_LEVEL, given by their leaves, and intern the results. */
static void run_kernel(const struct batch *batch, const struct quad *quads, size_t count,
                       unsigned generations, node_id *ids)
{
    struct tree *tree = batch->tree;
    size_t group = KERNEL_CHUNK_PLANES / tree->planes;
    struct leaf_plane leaves[KERNEL_CHUNK_PLANES];
    for (size_t first = 0; first < count; first += group) {
        size_t size = count - first < group ? count - first : group;
        for (size_t i = 0; i < size; i++) {
            const struct leaf_plane *quarters[4];
            const struct quad *next = &quads[first + i + 2 < count ? first + i + 2 : count - 1];
#pragma GCC unroll 4
            for (unsigned quadrant = 0; quadrant < 4; quadrant++) {
                quarters[quadrant] = tree_leaf(tree, quads[first + i].child[quadrant]);
                __builtin_prefetch(tree_leaf(tree, next->child[quadrant])->rows);
                __builtin_prefetch(tree_leaf(tree, next->child[quadrant])->rows + LEAF_SIDE - 1);
            }
            batch->kernel->advance_square(batch->transitions, generations, quarters,
                                          &leaves[i * tree->planes]);
        }
        store_intern(&tree->stores[LEAF_LEVEL], leaves, size, ids + first, batch->shared);
    }
}

static void recentre_chunk(void *context, size_t begin, size_t end)
{
    struct batch *batch = context;
    struct quad groups[4 * REGROUP_CHUNK];
    size_t count = 4 * (end - begin);
    uint32_t *slots = &batch->four[4 * begin];
    for (size_t square = begin; square < end; square++)
        group_results(batch, square, &groups[4 * (square - begin)]);
    if (batch->level - 2 == LEAF_LEVEL) {
        run_kernel(batch, groups, count, 0, slots);
    } else {
        const struct node *nodes = store_nodes(store_below(batch, 2));
        for (size_t i = 0; i < count; i++) {
            const node_id *id = groups[i].child;
            groups[i] = middle_of(nodes[id[NW]].quad, nodes[id[NE]].quad, nodes[id[SW]].quad,
                                  nodes[id[SE]].quad);
        }
        store_intern(store_below(batch, 2), groups, count, slots, batch->shared);
    }
    for (size_t i = 0; i < count; i++)
        slots[i] |= RESULT_FRESH;
}

void batch_recentre(struct batch *batch)
{
    for_chunks(batch, recentre_chunk, batch, REGROUP_CHUNK, MIN_SHARED_SQUARES);
}

static void deliver(const struct batch *batch, size_t begin, size_t end, const node_id *results)
{
    struct node *nodes = store_nodes(store_below(batch, 0));
    const struct wanted squares = batch->squares;
    for (size_t square = begin; square < end; square++) {
        uint32_t word = results[square - begin] | RESULT_FRESH;
        squares.slots[squares.places[square]] = word;
        if (batch->full)
            atomic_store_explicit(&nodes[squares.ids[square]].result, word, memory_order_relaxed);
    }
}

static void close_chunk(void *context, size_t begin, size_t end)
{
    struct batch *batch = context;
    struct quad keys[CLOSE_CHUNK];
    node_id results[CLOSE_CHUNK];
    for (size_t square = begin; square < end; square++) {
#pragma GCC unroll 4
        for (unsigned quadrant = 0; quadrant < 4; quadrant++)
            keys[square - begin].child[quadrant] = slot_id(batch->four, 4 * square + quadrant);
    }
    store_intern(store_below(batch, 1), keys, end - begin, results, batch->shared);
    deliver(batch, begin, end, results);
}

void batch_close(struct batch *batch)
{
    for_chunks(batch, close_chunk, batch, CLOSE_CHUNK, 2 * MIN_SHARED_SQUARES);
}

struct kernel_job {
    const struct batch *batch;
    unsigned generations;
};

static void kernel_chunk(void *context, size_t begin, size_t end)
{
    const struct kernel_job *job = context;
    const struct batch *batch = job->batch;
    const struct node *nodes = store_nodes(store_below(batch, 0));
    struct quad quads[KERNEL_CHUNK_PLANES];
    node_id results[KERNEL_CHUNK_PLANES];
    for (size_t square = begin; square < end; square++)
        quads[square - begin] = nodes[batch->squares.ids[square]].quad;
    run_kernel(batch, quads, end - begin, job->generations, results);
    deliver(batch, begin, end, results);
}

void batch_run_kernel(struct batch *batch, unsigned generations)
{
    /* A circuit is some ten times as slow, so fewer squares are worth sharing. */
    size_t slowness = batch->transitions[0]->kind == TRANSITION_CIRCUIT ? 8 : 1;
    for_chunks(batch, kernel_chunk, &(struct kernel_job){batch, generations},
               KERNEL_CHUNK_PLANES / slowness, MIN_SHARED_KERNELS / slowness);
}
