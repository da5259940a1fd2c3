/*
 * From a tree to rows of runs: the builder in reverse. A strip of squares splits into a northern
 * and a southern strip of the level below, down to strips of leaves, which hold 32 rows each.
 */
#include "format/frame.h"

/* Its coordinates count from the corner of the root. */
struct walk {
    const struct frame *frame;
    const struct tree *tree;
    struct run_sink sink;
    struct spans spans;
    int64_t y; /* Of the runs, in the box. */
    size_t run_count;
    struct run runs[1 + RUN_BATCH]; /* The first is a blank, so that a run always has one before. */
};

/* Pass on all the runs but the last, which may still grow. */
static hl_status make_room_for_runs(struct walk *walk)
{
    TRY(walk->sink.take(walk->sink.context, walk->y, walk->runs + 1, walk->run_count - 1));
    walk->runs[1] = walk->runs[walk->run_count];
    walk->run_count = 1;
    return HL_OK;
}

/* Add a run that may continue the one before. */
static void add_run(struct walk *walk, struct run run)
{
    struct run *last = &walk->runs[walk->run_count];
    if ((last->x + last->length == run.x) & (last->state == run.state))
        last->length += run.length;
    else
        walk->runs[++walk->run_count] = run;
}

static void add_leaf_row(struct walk *walk, const struct leaf_plane *leaf, unsigned y, int64_t x,
                         uint64_t changes)
{
    unsigned planes = walk->tree->planes;
    for (uint64_t starts = changes & leaf_live_row(leaf, planes, y); starts != 0;
         starts &= starts - 1) {
        unsigned start = (unsigned)__builtin_ctzll(starts);
        int length = __builtin_ctzll(changes >> start >> 1) + 1;
        unsigned state = planes == 1 ? 1 : leaf_state(leaf, planes, start, y);
        add_run(walk, (struct run){x + start, length, state});
    }
}

static hl_status add_span_row(struct walk *walk, const struct span *span, unsigned y)
{
    const uint64_t only_at_edges = 1 | UINT64_C(1) << LEAF_SIDE;
    const struct leaf_plane *leaf = tree_leaf(walk->tree, span->id);
    uint64_t changes = changes_in_row(leaf, walk->tree->planes, y);
    if (changes == 0)
        return HL_OK;
    for (int64_t column = span->first; column < span->end; column++) {
        if (walk->run_count > RUN_BATCH - LEAF_SIDE)
            TRY(make_room_for_runs(walk));
        add_leaf_row(walk, leaf, y, column * LEAF_SIDE - walk->frame->margin[AXIS_X], changes);
        if (changes == only_at_edges) {
            walk->runs[walk->run_count].length += (span->end - column - 1) * LEAF_SIDE;
            break;
        }
    }
    return HL_OK;
}

static hl_status walk_leaves(struct walk *walk, size_t strip, int64_t row)
{
    for (unsigned y = 0; y < LEAF_SIDE; y++) {
        walk->y = row * LEAF_SIDE + y - walk->frame->margin[AXIS_Y];
        walk->run_count = 0;
        for (size_t i = strip; i < walk->spans.count; i++)
            TRY(add_span_row(walk, spans_at(&walk->spans, i), y));
        if (walk->run_count > 0)
            TRY(walk->sink.take(walk->sink.context, walk->y, walk->runs + 1, walk->run_count));
    }
    return HL_OK;
}

/* Add the quarters `west` and `east` of each square of `parents` to the strip at `strip`. */
static bool append_halves(struct walk *walk, size_t strip, struct span parents, node_id west,
                          node_id east)
{
    struct memory *memory = &walk->tree->forest->memory;
    if (west == east)
        return spans_append(&walk->spans, memory, strip,
                            (struct span){2 * parents.first, 2 * parents.end, west});
    for (int64_t column = 2 * parents.first; column < 2 * parents.end; column++)
        if (!spans_append(&walk->spans, memory, strip,
                          (struct span){column, column + 1, column % 2 == 0 ? west : east}))
            return false;
    return true;
}

/* Walk the strip that starts at `strip` and ends the stack. */
static hl_status walk_strip(struct walk *walk, unsigned level, size_t strip, int64_t row)
{
    if (level == LEAF_LEVEL)
        return walk_leaves(walk, strip, row);
    struct forest *forest = walk->tree->forest;
    size_t end = walk->spans.count;
    for (int south = 0; south <= 1; south++) {
        for (size_t i = strip; i < end; i++) {
            struct span span = *spans_at(&walk->spans, i);
            struct quad quad = tree_quad(walk->tree, level, span.id);
            if (!append_halves(walk, end, span, quad.child[south ? SW : NW],
                               quad.child[south ? SE : NE]))
                return FAIL_BUDGET(&forest->memory, &forest->failure);
        }
        if (walk->spans.count > end)
            TRY(walk_strip(walk, level - 1, end, 2 * row + south));
        walk->spans.count = end;
    }
    return HL_OK;
}

hl_status frame_walk(const struct frame *frame, struct run_sink sink)
{
    if (cells_are_empty(&frame->cells))
        return HL_OK;
    struct forest *forest = frame->cells.tree->forest;
    struct square root = frame->cells.root;
    struct walk walk = {.frame = frame, .tree = frame->cells.tree, .sink = sink};
    if (!spans_append(&walk.spans, &forest->memory, 0, (struct span){0, 1, root.id}))
        return FAIL_BUDGET(&forest->memory, &forest->failure);
    hl_status status = walk_strip(&walk, root.level, 0, 0);
    memory_release(&forest->memory, &walk.spans.block);
    return status;
}
