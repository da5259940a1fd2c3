/*
 * The recursion over batches (see batch.h), and when to collect. It can be thousands of levels
 * deep, so it keeps its own stack: one frame for each level.
 *
 * A step of n generations takes one descent. A square of level k is advanced either by its full
 * 2^(k-2) generations, or by the "short" n mod 2^(k-2). Bit k - 3 of n says how a short step
 * splits: if it is set, into a full step of the level below and then the rest; if not, the first
 * half does it all. Full results stay in their nodes whatever the step. Short ones are cached
 * apart, by their count.
 */
#include "step/hashlife.h"

#include "step/batch.h"

#include <assert.h>
#include <stdlib.h>

enum {
    SCRATCH_WORDS = 9 + 4 + 3 * 9, /* For each square: slots, parts, their places, and copies. */
    MAX_BATCH = 8192,
    MIN_BATCH = 128,
    BUDGET_BYTES_PER_BATCHED_SQUARE = 128 << 10,
    SQUARES_PER_POLL = 2048,
    KEY_COUNT_BITS = 62,
    MAX_FUTILE_COLLECTIONS = 4,
};

enum stage {
    STAGE_OPENED, /* Waiting for the nine results. */
    STAGE_REGROUPED,
    STAGE_DONE,
};

/* The batch under way at one level. */
struct frame {
    struct batch batch;
    enum stage stage;
    bool has_second_half;
    size_t copy_count;
    struct block scratch;
    struct root_list slots;
    struct root_list parts; /* Those that still lack a result. */
};

struct hashlife {
    struct tree *tree;
    struct control *control;
    const struct transition *by_parity;
    bool alternates;
    struct frame *frames; /* By level. */
    unsigned frame_count;
    size_t max_batch;
    size_t squares_since_poll;

    /* The step under way. */
    mpz_srcptr count;
    const struct transition *transitions[2];
    bool odd;
    bool descending; /* The frames are in use. */
    unsigned top_level;
    size_t survivors; /* Of the last collection. */
    unsigned futile_collections;
};

/* ---- Memory ---- */

/* What a phase may add to. */
struct need {
    unsigned depth; /* Of the store, below the batch. */
    size_t items, short_results, scratch_bytes;
};

static bool try_reserve(struct tree *tree, struct frame *frame, struct need need)
{
    struct memory *memory = &tree->forest->memory;
    return store_reserve(&tree->stores[frame->batch.level - need.depth], memory, need.items) &&
           (need.short_results == 0 || map_reserve(&tree->short_results, need.short_results)) &&
           (need.scratch_bytes <= frame->scratch.bytes ||
            memory_reserve(memory, &frame->scratch, need.scratch_bytes));
}

static void release_scratch(struct hashlife *hashlife, unsigned end_level)
{
    for (unsigned level = 0; level < end_level; level++)
        memory_release(&hashlife->tree->forest->memory, &hashlife->frames[level].scratch);
}

/*
 * Collect, keeping less each time that the last collection made room for only a few new squares.
 * When even the roots alone leave no more than that, going on would be little but collecting.
 */
static hl_status relieve(struct hashlife *hashlife, const struct frame *frame)
{
    struct forest *forest = hashlife->tree->forest;
    bool futile = forest_size(forest) <= hashlife->survivors + hashlife->survivors / 8;
    unsigned failures = hashlife->futile_collections =
        futile ? hashlife->futile_collections + 1 : 0;
    if (failures > MAX_FUTILE_COLLECTIONS)
        return FAIL_BUDGET(&forest->memory, &forest->failure);
    release_scratch(hashlife, frame->batch.level);
    forest_collect(forest, failures < KEEP_ROOTS ? (enum keep)failures : KEEP_ROOTS);
    hashlife->survivors = forest_size(forest);
    return HL_OK;
}

/* The only point in a step that may collect. */
static inline hl_status reserve(struct hashlife *hashlife, struct frame *frame, struct need need)
{
    struct forest *forest = hashlife->tree->forest;
    if (forest->always_collect)
        forest_collect(forest, (enum keep)(forest->collections / 16 % (KEEP_ROOTS + 1)));
    while (!try_reserve(hashlife->tree, frame, need))
        TRY(relieve(hashlife, frame));
    return HL_OK;
}

/* ---- Short results ---- */

/* What tells this step's short results at `level` from those of other steps. */
static uint64_t short_step_key(const struct hashlife *hashlife, unsigned level)
{
    uint64_t count = mpz_get_ui(hashlife->count);
    if (level - 2 <= KEY_COUNT_BITS)
        count &= (UINT64_C(1) << (level - 2)) - 1;
    else if (mpz_sizeinbase(hashlife->count, 2) > KEY_COUNT_BITS)
        count = UINT64_C(1) << KEY_COUNT_BITS | hashlife->tree->long_count_serial;
    return count << 1 | hashlife->odd;
}

/* What a batch does itself for full results, for `count` slots. Gives the number of copies. */
static size_t look_up_short_results(struct hashlife *hashlife, struct batch *batch, size_t count)
{
    struct map *cache = &hashlife->tree->short_results;
    struct wanted *parts = &batch->parts;
    unsigned level = batch->level - 1;
    uint64_t step = short_step_key(hashlife, level);
    for (uint32_t place = 0; place < count; place++) {
        if (parts->slots[place] != RESULT_FRESH)
            map_prefetch(cache, tree_key(level, parts->slots[place] & RESULT_ID_MASK, step));
    }
    size_t copy_count = 0;
    for (uint32_t place = 0; place < count; place++) {
        node_id id = parts->slots[place] & RESULT_ID_MASK;
        if (id == 0)
            continue;
        uint64_t *word = map_claim(cache, tree_key(level, id, step));
        if (*word == 0) {
            *word = place + 1;
            parts->ids[parts->count] = id;
            parts->places[parts->count++] = place;
        } else if (!result_is_known((uint32_t)*word)) {
            batch->copies[copy_count++] = place;
        }
        parts->slots[place] = (uint32_t)*word;
    }
    return copy_count;
}

/* Entries that a collection has dropped since they were listed are put back if there is room. */
static void cache_short_results(struct hashlife *hashlife, const struct batch *batch)
{
    struct map *cache = &hashlife->tree->short_results;
    const struct wanted *squares = &batch->squares;
    uint64_t step = short_step_key(hashlife, batch->level);
    for (size_t i = 0; i < squares->count; i++)
        map_put(cache, tree_key(batch->level, squares->ids[i], step),
                squares->slots[squares->places[i]]);
}

/* ---- The recursion ---- */

/* The share of the whole step that is done, supposing that all squares take equally long. */
static double share_done(const struct hashlife *hashlife, unsigned level)
{
    double share = 0;
    while (++level <= hashlife->top_level) {
        const struct frame *frame = &hashlife->frames[level];
        double left = (double)frame->parts.count - share * (double)frame[-1].batch.squares.count;
        share = 1 - left / (double)frame->batch.parts.count;
        if (frame->has_second_half)
            share = (share + (frame->stage == STAGE_REGROUPED)) / 2;
    }
    return share;
}

static hl_status poll(struct hashlife *hashlife, const struct batch *batch)
{
    hashlife->control->stats.results_computed += batch->squares.count;
    hashlife->squares_since_poll += batch->squares.count;
    if (hashlife->squares_since_poll < SQUARES_PER_POLL)
        return HL_OK;
    hashlife->squares_since_poll = 0;
    return control_poll(hashlife->control, hashlife->tree->forest, hashlife->count,
                        share_done(hashlife, batch->level));
}

/* Open or regroup the batch, and list the parts that need a result. */
static inline hl_status list_parts(struct hashlife *hashlife, struct frame *frame, enum stage stage,
                                   bool full)
{
    struct batch *batch = &frame->batch;
    const struct memory *memory = &hashlife->tree->forest->memory;
    bool opening = stage == STAGE_OPENED;
    size_t slot_count = (opening ? 9 : 4) * batch->squares.count;
    TRY(reserve(hashlife, frame,
                (struct need){.depth = 1,
                              .items = (opening ? 5 : 4) * batch->squares.count,
                              .short_results = full ? 0 : slot_count}));
    frame->stage = stage;
    frame->slots.words = batch->parts.slots = opening ? batch->nine : batch->four;
    frame->slots.count = slot_count;
    batch->parts_full = full;
    batch->notes_reuse = memory->peak_bytes > memory->limit_bytes / 4;
    atomic_store_explicit(&batch->listed, 0, memory_order_relaxed);
    (opening ? batch_open : batch_regroup)(batch);
    uint64_t listed = atomic_load_explicit(&batch->listed, memory_order_relaxed);
    batch->parts.count = (uint32_t)listed;
    frame->copy_count = full ? listed >> 32 : look_up_short_results(hashlife, batch, slot_count);
    frame->parts.words = batch->parts.ids;
    frame->parts.count = batch->parts.count;
    return HL_OK;
}

static hl_status begin_batch(struct hashlife *hashlife, struct frame *frame)
{
    struct tree *tree = hashlife->tree;
    struct batch *batch = &frame->batch;
    size_t count = batch->squares.count;
    frame->slots = (struct root_list){batch->level - 2, true, NULL, 0, tree->root_lists};
    frame->parts = (struct root_list){batch->level - 1, false, NULL, 0, &frame->slots};
    tree->root_lists = &frame->parts;
    TRY(poll(hashlife, batch));
    if (batch->level == KERNEL_LEVEL) {
        TRY(reserve(hashlife, frame, (struct need){.depth = 1, .items = count}));
        batch_run_kernel(batch, batch->full ? KERNEL_MAX_GENERATIONS
                                            : mpz_get_ui(hashlife->count) % KERNEL_MAX_GENERATIONS);
        frame->stage = STAGE_DONE;
        return HL_OK;
    }

    TRY(reserve(hashlife, frame,
                (struct need){.scratch_bytes = count * SCRATCH_WORDS * sizeof(uint32_t)}));
    batch->nine = frame->scratch.data;
    batch->four = batch->nine + 9 * count;
    batch->parts.ids = batch->four + 4 * count;
    batch->parts.places = batch->parts.ids + 9 * count;
    batch->copies = batch->parts.places + 9 * count;
    unsigned half_bit = batch->level - 3;
    bool first_full = batch->full || mpz_tstbit(hashlife->count, half_bit);
    frame->has_second_half =
        batch->full || (first_full && mpz_scan1(hashlife->count, 0) < half_bit);
    return list_parts(hashlife, frame, STAGE_OPENED, first_full);
}

/* Go on with a batch whose parts all have their results. */
static hl_status resume_batch(struct hashlife *hashlife, struct frame *frame)
{
    struct batch *batch = &frame->batch;
    size_t count = batch->squares.count;
    uint32_t *slots = batch->parts.slots;
    for (size_t i = 0; i < frame->copy_count; i++)
        slots[batch->copies[i]] = slots[slots[batch->copies[i]] - 1];
    if (frame->stage == STAGE_OPENED && frame->has_second_half)
        return list_parts(hashlife, frame, STAGE_REGROUPED, batch->full);
    if (frame->stage == STAGE_OPENED) {
        TRY(reserve(hashlife, frame, (struct need){.depth = 2, .items = 4 * count}));
        batch_recentre(batch);
        frame->slots.words = batch->four;
        frame->slots.count = 4 * count;
    }
    TRY(reserve(hashlife, frame, (struct need){.depth = 1, .items = count}));
    batch_close(batch);
    frame->stage = STAGE_DONE;
    return HL_OK;
}

/* Make some of the parts the batch of the level below: as many as fit, in equal shares. */
static void hand_down(const struct hashlife *hashlife, struct frame *frame)
{
    const struct wanted *parts = &frame->batch.parts;
    size_t left = frame->parts.count;
    size_t done = parts->count - left;
    size_t count = left <= hashlife->max_batch ? left : left / (left / hashlife->max_batch + 1);
    frame[-1].batch.full = frame->batch.parts_full;
    frame[-1].batch.squares =
        (struct wanted){parts->ids + done, parts->places + done, parts->slots, count};
}

static void take_back(struct hashlife *hashlife, struct frame *frame)
{
    const struct batch *below = &frame[-1].batch;
    if (!below->full)
        cache_short_results(hashlife, below);
    frame->parts.words += below->squares.count;
    frame->parts.count -= below->squares.count;
    hashlife->tree->root_lists = &frame->parts;
}

/* Take back the notes that results are on their way. */
static void abandon_parts(struct tree *tree, const struct root_list *parts)
{
    struct node *nodes = store_nodes(&tree->stores[parts->level]);
    for (size_t i = 0; i < parts->count; i++) {
        if (!result_is_known(nodes[parts->words[i]].result))
            nodes[parts->words[i]].result = 0;
    }
}

static hl_status advance_batch(struct hashlife *hashlife, struct frame *top)
{
    struct frame *frame = top;
    hashlife->descending = true;
    hl_status status = begin_batch(hashlife, frame);
    while (status == HL_OK && top->stage != STAGE_DONE) {
        if (frame->stage == STAGE_DONE) {
            take_back(hashlife, ++frame);
        } else if (frame->parts.count == 0) {
            status = resume_batch(hashlife, frame);
        } else {
            hand_down(hashlife, frame);
            status = begin_batch(hashlife, --frame);
        }
    }
    hashlife->descending = false;
    hashlife->tree->root_lists = top->slots.below;
    if (status != HL_OK) {
        for (; frame <= top; frame++)
            abandon_parts(hashlife->tree, &frame->parts);
        map_clear(&hashlife->tree->short_results);
    }
    return status;
}

/* ---- A whole step ---- */

static bool reach_frames(struct hashlife *hashlife, unsigned level)
{
    if (level < hashlife->frame_count)
        return true;
    unsigned count = level + level / 4 + 8;
    struct frame *frames = realloc(hashlife->frames, count * sizeof *frames);
    if (!frames)
        return false;
    for (unsigned added = hashlife->frame_count; added < count; added++)
        frames[added] = (struct frame){.batch = {.tree = hashlife->tree,
                                                 .kernel = hashlife->control->kernel,
                                                 .transitions = hashlife->transitions,
                                                 .level = added}};
    hashlife->frames = frames;
    hashlife->frame_count = count;
    return true;
}

struct whole_step {
    struct hashlife *hashlife;
    struct cells *cells;
    node_id root;
    uint32_t result;
};

static hl_status enlarge_root(void *context)
{
    struct whole_step *step = context;
    struct tree *tree = step->cells->tree;
    step->root = square_enlarge(tree, step->cells->root, step->hashlife->top_level).id;
    return tree_check(tree);
}

static hl_status adopt_result(void *context)
{
    struct whole_step *step = context;
    return cells_adopt(
        step->cells, (struct square){step->result & RESULT_ID_MASK, step->hashlife->top_level - 1});
}

static hl_status advance_root(struct hashlife *hashlife, struct cells *cells)
{
    struct tree *tree = hashlife->tree;
    struct whole_step step = {hashlife, cells, 0, 0};
    TRY(tree_attempt(tree, enlarge_root, &step));

    struct root_list root = {hashlife->top_level, false, &step.root, 1, tree->root_lists};
    struct root_list result = {hashlife->top_level - 1, true, &step.result, 1, &root};
    struct frame *frame = &hashlife->frames[hashlife->top_level];
    uint32_t place = 0;
    frame->batch.full = false;
    frame->batch.squares = (struct wanted){&step.root, &place, &step.result, 1};
    tree->root_lists = &result;
    hl_status status = advance_batch(hashlife, frame);
    if (status == HL_OK)
        status = tree_attempt(tree, adopt_result, &step);
    tree->root_lists = root.below;
    return status;
}

unsigned hashlife_level_for(const struct cells *cells, const mpz_t generations)
{
    size_t bits = mpz_sizeinbase(generations, 2);
    size_t level = (mpz_scan1(generations, 0) == bits - 1 ? bits - 1 : bits) + 3;
    return (unsigned)(level > cells->root.level + 2 ? level : cells->root.level + 2);
}

hl_status hashlife_step(struct hashlife *hashlife, struct cells *cells, unsigned level,
                        const mpz_t generations, bool odd)
{
    assert(!odd || mpz_cmp_ui(generations, 1) <= 0);
    struct tree *tree = hashlife->tree;
    if (cells_are_empty(cells) || mpz_sgn(generations) == 0)
        return HL_OK;
    assert(level >= cells->root.level);
    hashlife->top_level = level;
    if (!reach_frames(hashlife, hashlife->top_level))
        return FAIL_NO_MEMORY(&tree->forest->failure);
    if (mpz_sizeinbase(generations, 2) > KEY_COUNT_BITS &&
        mpz_cmp(generations, tree->long_count) != 0) {
        mpz_set(tree->long_count, generations);
        tree->long_count_serial++;
    }
    hashlife->count = generations;
    hashlife->odd = odd;
    hashlife->transitions[0] = &hashlife->by_parity[odd];
    hashlife->transitions[1] = &hashlife->by_parity[hashlife->alternates && !odd];
    hashlife->survivors = 0;
    hashlife->futile_collections = 0;

    hl_status status = advance_root(hashlife, cells);
    hashlife->control->stats.hashlife_steps += status == HL_OK;
    return status;
}

struct hashlife *hashlife_new(struct tree *tree, const struct transition by_parity[2],
                              bool alternates, struct control *control)
{
    /* Every batch under way keeps its squares from the collector. */
    size_t max_batch = tree->forest->memory.limit_bytes / BUDGET_BYTES_PER_BATCHED_SQUARE;
    max_batch = max_batch < MIN_BATCH ? MIN_BATCH : max_batch > MAX_BATCH ? MAX_BATCH : max_batch;
    struct hashlife *hashlife = malloc(sizeof *hashlife);
    if (hashlife)
        *hashlife = (struct hashlife){.tree = tree,
                                      .control = control,
                                      .by_parity = by_parity,
                                      .alternates = alternates,
                                      .max_batch = max_batch};
    return hashlife;
}

void hashlife_release_spare(struct hashlife *hashlife)
{
    if (!hashlife->descending)
        release_scratch(hashlife, hashlife->frame_count);
}

void hashlife_free(struct hashlife *hashlife)
{
    if (!hashlife)
        return;
    release_scratch(hashlife, hashlife->frame_count);
    free(hashlife->frames);
    free(hashlife);
}
