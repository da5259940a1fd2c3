/*
 * The collector marks from the top level down, then slides each level's survivors together from
 * the bottom up. Every pass is a plain sweep of one array, since children lie one level lower.
 *
 * Each index has to be rebuilt anyway, so its memory holds the marks and then the new ids.
 */
#include "tree/cells.h"

#include <string.h>

enum {
    INDEX_BYTES_PER_ITEM = 12,
    MOST_KEPT_PERCENT = 45, /* Of the budget. Any more, and the next collection comes too soon. */
};

static uint32_t *table_of(const struct tree *tree, unsigned level)
{
    return tree->stores[level].index.data;
}

/* Mark the root, or with `forward` give it its new id. */
static void visit_root(const struct tree *tree, unsigned level, uint32_t *word, bool forward)
{
    node_id id = *word & RESULT_ID_MASK;
    if (id != 0 && forward)
        *word = (*word & ~RESULT_ID_MASK) | table_of(tree, level)[id];
    else if (id != 0)
        table_of(tree, level)[id] = true;
}

static void visit_roots(const struct tree *tree, bool forward)
{
    for (struct cells *cells = tree->handles; cells; cells = cells->next)
        visit_root(tree, cells->root.level, &cells->root.id, forward);
    for (const struct root_list *list = tree->root_lists; list; list = list->below) {
        for (size_t i = 0; i < list->count; i++) {
            if (!list->results || result_is_known(list->words[i]))
                visit_root(tree, list->level, &list->words[i], forward);
        }
    }
}

static uint32_t result_of(const struct node *node)
{
    return atomic_load_explicit(&node->result, memory_order_relaxed);
}

/* Gives the number of nodes marked. */
static size_t mark_level(const struct tree *tree, unsigned level, enum keep keep)
{
    static const uint32_t least_kept[] = {[KEEP_REUSED_LATELY] = RESULT_REUSED_BEFORE,
                                          [KEEP_REUSED] = RESULT_REUSED,
                                          [KEEP_ROOTS] = UINT32_MAX};
    const struct node *nodes = store_nodes(&tree->stores[level]);
    uint32_t *marks = table_of(tree, level);
    uint32_t *marks_below = table_of(tree, level - 1);
    uint32_t count = store_count(&tree->stores[level]);
    size_t marked = 0;
    for (node_id id = 1; id < count; id++) {
        if (result_of(&nodes[id]) >= least_kept[keep]) {
            marks[id] = true;
            marks_below[result_of(&nodes[id]) & RESULT_ID_MASK] = true;
        }
        if (marks[id]) {
            for (unsigned quadrant = 0; quadrant < 4; quadrant++)
                marks_below[nodes[id].quad.child[quadrant]] = true;
            marked++;
        }
    }
    return marked;
}

/* Gives about the bytes that the marked squares will take, with their indexes. */
static size_t mark_tree(struct tree *tree, enum keep keep)
{
    for (unsigned level = LEAF_LEVEL; level <= tree->top_level; level++)
        store_borrow_index(&tree->stores[level]);
    visit_roots(tree, false);
    size_t nodes = 0;
    for (unsigned level = tree->top_level; level > LEAF_LEVEL; level--)
        nodes += mark_level(tree, level, keep);
    const struct store *store = &tree->stores[LEAF_LEVEL];
    size_t leaves = 0;
    for (node_id id = store_count(store); id-- > 1;)
        leaves += table_of(tree, LEAF_LEVEL)[id];
    return nodes * (sizeof(struct node) + INDEX_BYTES_PER_ITEM) +
           leaves * (store->item_bytes + INDEX_BYTES_PER_ITEM);
}

/* A result stays if its square survived for any reason, and grows one collection older. */
static uint32_t forward_result(uint32_t word, const uint32_t *forward)
{
    if (!result_is_known(word))
        return word;
    node_id id = word & RESULT_ID_MASK;
    if (id != 0 && forward[id] == 0)
        return 0;
    return forward[id] | (word >= RESULT_REUSED ? RESULT_REUSED_BEFORE : RESULT_FRESH);
}

static void forward_node(struct node *node, const uint32_t *forward)
{
    for (unsigned quadrant = 0; quadrant < 4; quadrant++)
        node->quad.child[quadrant] = forward[node->quad.child[quadrant]];
    atomic_store_explicit(&node->result, forward_result(result_of(node), forward),
                          memory_order_relaxed);
}

/* Turn the level's marks into new ids. */
static void slide_level(const struct tree *tree, unsigned level)
{
    const struct store *store = &tree->stores[level];
    uint32_t *table = table_of(tree, level);
    uint32_t count = store_count(store);
    uint32_t kept = 1;
    table[0] = 0;
    for (node_id id = 1; id < count; id++) {
        if (!table[id])
            continue;
        if (level == LEAF_LEVEL) {
            memmove(store_item(store, kept), store_item(store, id), store->item_bytes);
        } else {
            memmove(&store_nodes(store)[kept], &store_nodes(store)[id], sizeof(struct node));
            forward_node(&store_nodes(store)[kept], table_of(tree, level - 1));
        }
        table[id] = kept++;
    }
}

static void restore_level(struct tree *tree, unsigned level)
{
    struct store *store = &tree->stores[level];
    const uint32_t *forward = table_of(tree, level);
    node_id last = store_count(store) - 1;
    while (last > 0 && forward[last] == 0)
        last--;
    uint32_t kept = forward[last] + 1;
    store_restore(store, &tree->forest->memory, kept, kept / 4);
}

static void collect_tree(struct tree *tree, enum keep keep)
{
    map_clear(&tree->populations);
    map_clear(&tree->short_results);
    size_t most_bytes = tree->forest->memory.limit_bytes / 100 * MOST_KEPT_PERCENT;
    while (mark_tree(tree, keep) > most_bytes && keep < KEEP_ROOTS)
        keep++;
    for (unsigned level = LEAF_LEVEL; level <= tree->top_level; level++)
        slide_level(tree, level);
    visit_roots(tree, true);
    for (unsigned level = LEAF_LEVEL; level <= tree->top_level; level++)
        restore_level(tree, level);
    for (unsigned level = LEAF_LEVEL; level <= tree->top_level; level++) {
        memory_pack(&tree->forest->memory, &tree->stores[level].items);
        memory_pack(&tree->forest->memory, &tree->stores[level].index);
    }
}

void forest_add_hoard(struct forest *forest, struct hoard *hoard)
{
    hoard->next = forest->hoards;
    forest->hoards = hoard;
}

void forest_remove_hoard(struct forest *forest, struct hoard *hoard)
{
    struct hoard **link = &forest->hoards;
    while (*link != hoard)
        link = &(*link)->next;
    *link = hoard->next;
}

void forest_collect(struct forest *forest, enum keep keep)
{
    for (struct hoard *hoard = forest->hoards; hoard && keep == KEEP_ROOTS; hoard = hoard->next)
        hoard->release(hoard->context);
    for (struct tree *tree = forest->trees; tree; tree = tree->next)
        collect_tree(tree, keep);
    forest->collections++;
}

static bool is_crowded(const struct forest *forest)
{
    return memory_in_blocks(&forest->memory) > forest->memory.limit_bytes / 2;
}

void forest_make_room(struct forest *forest)
{
    if (forest->always_collect || is_crowded(forest))
        forest_collect(forest, KEEP_REUSED);
    if (is_crowded(forest))
        forest_collect(forest, KEEP_ROOTS);
}
