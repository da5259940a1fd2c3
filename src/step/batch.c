#include "step/batch.h"

#include "base/arithmetic.h"

#include <assert.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum {
    OPEN_CHUNK = STORE_MAX_KEYS / 5,
    REGROUP_CHUNK = STORE_MAX_KEYS / 4,
    CLOSE_CHUNK = STORE_MAX_KEYS,
    KERNEL_CHUNK_PLANES = 32,
    MAX_PARTS = 9 * OPEN_CHUNK,
    /* A cache line takes up to 200 ns to cross between cores, so small batches stay on one. */
    MIN_SHARED_SQUARES = 512,
    MIN_SHARED_KERNELS = 128,
};

/*
 * The parts that one chunk of a phase asks for. About a third are empty, and are left out. Whether
 * a part is empty, or has a result, cannot be predicted, so lists are filtered without branches:
 * every entry is written, and the count moves on only if it is wanted.
 */
struct parts {
    struct quad keys[STORE_MAX_KEYS + 1];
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
        task(context, begin, size_min(begin + chunk, count));
}

/* Put `key` at `count` in `parts` unless it is empty. Gives the new count. */
INLINE size_t add_key(struct parts *parts, size_t count, struct quad key, size_t place)
{
    uint64_t halves[2];
    memcpy(halves, &key, sizeof halves);
    parts->keys[count] = key;
    parts->places[count] = (uint32_t)place;
    return count + ((halves[0] | halves[1]) != 0);
}

/* Add to the batch's lists: `count` of `parts` from its front, and `copies` from the back. */
static void publish(struct batch *batch, const struct parts *parts, size_t count,
                    const uint32_t *copies, size_t copy_count)
{
    uint64_t added = count | (uint64_t)copy_count << 32;
    uint64_t start = atomic_load_explicit(&batch->listed, memory_order_relaxed);
    if (batch->shared)
        start = atomic_fetch_add_explicit(&batch->listed, added, memory_order_relaxed);
    else
        atomic_store_explicit(&batch->listed, start + added, memory_order_relaxed);
    memcpy(batch->parts.ids + (uint32_t)start, parts->ids, count * sizeof *parts->ids);
    memcpy(batch->parts.places + (uint32_t)start, parts->places, count * sizeof *parts->places);
    memcpy(batch->copies + (start >> 32), copies, copy_count * sizeof *copies);
}

/*
 * Give the slots of `count` parts their result words, and list the parts that have none. Two
 * threads may both list a part, which only repeats its work.
 */
static void look_up_results(struct batch *batch, struct parts *parts, size_t count)
{
    struct node *nodes = store_nodes(store_below(batch, 1));
    uint32_t *slots = batch->parts.slots;
    uint32_t settled = batch->notes_reuse ? RESULT_REUSED : RESULT_FRESH;
    size_t unsettled = 0;
    for (size_t i = 0; i < count; i++) {
        node_id id = parts->ids[i];
        uint32_t place = parts->places[i];
        uint32_t word = atomic_load_explicit(&nodes[id].result, memory_order_relaxed);
        slots[place] = word;
        parts->ids[unsettled] = id;
        parts->places[unsettled] = place;
        unsettled += word < settled;
    }
    if (unsettled == 0)
        return;

    uint32_t copies[MAX_PARTS + 1];
    size_t copy_count = 0;
    size_t listed = 0;
    for (size_t i = 0; i < unsettled; i++) {
        node_id id = parts->ids[i];
        uint32_t place = parts->places[i];
        uint32_t old = atomic_load_explicit(&nodes[id].result, memory_order_relaxed);
        uint32_t word = old | (-(uint32_t)result_is_known(old) & RESULT_REUSED) |
                        (-(uint32_t)(old == 0) & (place + 1));
        atomic_store_explicit(&nodes[id].result, word, memory_order_relaxed);
        slots[place] = word;
        parts->ids[listed] = id;
        parts->places[listed] = copies[copy_count] = place;
        listed += old == 0;
        copy_count += old - 1 < RESULT_ID_MASK;
    }
    publish(batch, parts, listed, copies, copy_count);
}

/* Intern the first `key_count` parts, and fill the slots of all `count`. */
INLINE void settle_parts(struct batch *batch, struct parts *parts, size_t key_count, size_t count)
{
    if (key_count > 0)
        store_intern(store_below(batch, 1), parts->keys, key_count, parts->ids, batch->shared);
    if (batch->parts_full) {
        look_up_results(batch, parts, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        batch->parts.slots[parts->places[i]] = parts->ids[i] | RESULT_FRESH;
}

INLINE node_id slot_id(const uint32_t *slots, size_t place)
{
    return slots[place] & RESULT_ID_MASK;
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
    const struct node *squares = store_nodes(store_below(batch, 0));
    const struct node *quarters = store_nodes(store_below(batch, 1));
    struct quad quads[OPEN_CHUNK];
    for (size_t square = begin; square < end; square++) {
        struct quad quad = quads[square - begin] = squares[batch->squares.ids[square]].quad;
#pragma GCC unroll 4
        for (unsigned quadrant = 0; quadrant < 4; quadrant++)
            __builtin_prefetch(&quarters[quad.child[quadrant]].quad.child[SW]);
#pragma GCC unroll 9
        for (size_t i = 0; i < 9; i++)
            batch->nine[9 * square + i] = RESULT_FRESH;
    }

    struct parts parts;
    size_t count = 0;
    for (size_t square = begin; square < end; square++) {
        const node_id *corners = quads[square - begin].child;
        struct quad nw = quarters[corners[NW]].quad;
        struct quad ne = quarters[corners[NE]].quad;
        struct quad sw = quarters[corners[SW]].quad;
        struct quad se = quarters[corners[SE]].quad;
        count = add_key(&parts, count, between_sides(nw, ne), 9 * square + 1);
        count = add_key(&parts, count, between_stacked(nw, sw), 9 * square + 3);
        count = add_key(&parts, count, middle_of(nw, ne, sw, se), 9 * square + 4);
        count = add_key(&parts, count, between_stacked(ne, se), 9 * square + 5);
        count = add_key(&parts, count, between_sides(sw, se), 9 * square + 7);
    }
    size_t key_count = count;
    for (size_t square = begin; square < end; square++) {
#pragma GCC unroll 4
        for (unsigned quadrant = 0; quadrant < 4; quadrant++) {
            parts.ids[count] = quads[square - begin].child[quadrant];
            parts.places[count] = (uint32_t)(9 * square) + quadrant / 2 * 6 + quadrant % 2 * 2;
            count += parts.ids[count] != 0;
        }
    }
    settle_parts(batch, &parts, key_count, count);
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
    struct parts parts;
    size_t count = 0;
    for (size_t square = begin; square < end; square++) {
        struct quad groups[4];
        group_results(batch, square, groups);
#pragma GCC unroll 4
        for (unsigned quadrant = 0; quadrant < 4; quadrant++) {
            batch->four[4 * square + quadrant] = RESULT_FRESH;
            count = add_key(&parts, count, groups[quadrant], 4 * square + quadrant);
        }
    }
    settle_parts(batch, &parts, count, count);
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
        size_t size = size_min(count - first, group);
        for (size_t i = 0; i < size; i++) {
            const struct leaf_plane *quarters[4];
            const struct quad *next = &quads[size_min(first + i + 2, count - 1)];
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
    assert(count > 0);
    for (size_t i = 0; i < count; i += 4)
        group_results(batch, begin + i / 4, &groups[i]);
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
    for_chunks(batch, close_chunk, batch, CLOSE_CHUNK, (size_t)2 * MIN_SHARED_SQUARES);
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
