#include "tree/tree.h"

#include <assert.h>
#include <stdlib.h>

enum {
    WORK_BETWEEN_POLLS = 1 << 10, /* A leaf takes up to a microsecond, and a trial a few hundred. */
};

static bool add_level(struct tree *tree, struct level *level, bool leaves)
{
    if (!store_init(&level->squares, tree->forest, leaves ? tree->leaf_bytes : sizeof(struct quad),
                    leaves ? tree->leaf_bytes : sizeof(struct node)))
        return false;
    if (!store_init(&level->memos, tree->forest, sizeof(struct memo_key), sizeof(struct memo))) {
        store_destroy(&level->squares, tree->forest);
        return false;
    }
    if (!leaves)
        ((struct node *)store_item(&level->squares, 0))->result = result_make(0, RESULT_USED);
    return true;
}

bool tree_reach(struct tree *tree, unsigned level)
{
    if (level >= tree->level_capacity) {
        unsigned capacity = 2 * level + 64;
        struct level *levels = realloc(tree->levels, capacity * sizeof *levels);
        if (!levels)
            return false;
        tree->levels = levels;
        tree->level_capacity = capacity;
    }
    for (; tree->top_level < level; tree->top_level++) {
        if (!add_level(tree, &tree->levels[tree->top_level + 1],
                       tree->top_level < tree->leaf_level))
            return false;
    }
    return true;
}

bool tree_finish_indexes(struct tree *tree)
{
    for (unsigned level = tree->leaf_level; level <= tree->top_level; level++) {
        if (!store_reserve(tree_squares(tree, level), tree->forest, 0) ||
            !store_reserve(tree_memos(tree, level), tree->forest, 0))
            return false;
    }
    return true;
}

struct tree *forest_tree(struct forest *forest, const struct tree_kind *kind)
{
    for (struct tree *tree = forest->trees; tree; tree = tree->next) {
        if (tree->rule_hash == kind->rule_hash && tree->planes == kind->planes &&
            tree->leaf_level == kind->leaf_level && tree->leaf_bytes == kind->leaf_bytes)
            return tree;
    }
    struct tree *tree = malloc(sizeof *tree);
    if (!tree)
        return NULL;
    *tree = (struct tree){.forest = forest,
                          .next = forest->trees,
                          .rule_hash = kind->rule_hash,
                          .planes = kind->planes,
                          .leaf_level = kind->leaf_level,
                          .leaf_bytes = kind->leaf_bytes,
                          .top_level = kind->leaf_level - 1};
    mpz_init(tree->long_count);
    forest->trees = tree;
    if (!tree_reach(tree, tree->leaf_level)) {
        tree_free(tree);
        return NULL;
    }
    return tree;
}

void tree_free(struct tree *tree)
{
    assert(!tree->handles && !tree->step);
    for (struct tree **link = &tree->forest->trees; *link;) {
        if ((*link)->owner == tree)
            tree_free(*link);
        else if (*link == tree)
            *link = tree->next;
        else
            link = &(*link)->next;
    }
    for (unsigned level = tree->leaf_level; level <= tree->top_level; level++) {
        store_destroy(tree_squares(tree, level), tree->forest);
        store_destroy(tree_memos(tree, level), tree->forest);
    }
    store_destroy(&tree->motions, tree->forest);
    mpz_clear(tree->long_count);
    automaton_free(tree->automaton);
    free(tree->levels);
    free(tree);
}

hl_status tree_compile(struct tree *tree, const struct rule *rule)
{
    if (tree->automaton)
        return HL_OK;
    struct forest *forest = tree->forest;
    struct automaton *automaton;
    TRY(automaton_new(rule, tree->planes > rule_planes(rule), forest->kernel, &automaton,
                      &forest->failure));
    if (!automaton_reserve(automaton, &forest->memory, pool_threads(forest->pool))) {
        automaton_free(automaton);
        return forest_explain_shortage(forest);
    }
    tree->automaton = automaton;
    return HL_OK;
}

size_t forest_size(const struct forest *forest)
{
    size_t size = 0;
    for (const struct tree *tree = forest->trees; tree; tree = tree->next) {
        for (unsigned level = tree->leaf_level; level <= tree->top_level; level++)
            size += store_count(tree_squares(tree, level)) - 1 +
                    store_count(tree_memos(tree, level)) - 1;
    }
    return size;
}

static bool may_work(struct tree *tree)
{
    return !tree->exhausted &&
           (++tree->work % WORK_BETWEEN_POLLS != 0 || !limits_are_reached(tree->forest->limits));
}

static node_id make(struct tree *tree, unsigned level, bool memo, const void *key)
{
    if (may_work(tree) && (level <= tree->top_level || tree_reach(tree, level))) {
        struct store *store = memo ? tree_memos(tree, level) : tree_squares(tree, level);
        if (store_reserve(store, tree->forest, 1))
            return store_intern_one(store, key);
    }
    tree->exhausted = true;
    return 0;
}

node_id tree_make_node(struct tree *tree, unsigned level, struct quad quad)
{
    assert(level > tree->leaf_level);
    if ((quad.child[NW] | quad.child[NE] | quad.child[SW] | quad.child[SE]) == 0)
        return 0;
    return make(tree, level, false, &quad);
}

node_id tree_make_leaf(struct tree *tree, const void *leaf)
{
    return make(tree, tree->leaf_level, false, leaf);
}

node_id tree_make_memo(struct tree *tree, unsigned level, struct memo_key key)
{
    return make(tree, level, true, &key);
}

hl_status tree_check(struct tree *tree)
{
    if (!tree->exhausted)
        return HL_OK;
    tree->exhausted = false;
    return forest_explain_shortage(tree->forest);
}

uint64_t tree_remember(struct tree *tree, struct map *map, struct map_key key, uint64_t value)
{
    if (!may_work(tree) || !map_put(map, key, value))
        tree->exhausted = true;
    return value;
}

/* ---- The invariants ---- */

static bool is_live(const struct tree *tree, unsigned level, node_id id)
{
    return id < store_count(tree_squares(tree, level));
}

static bool is_sound_result(const struct tree *tree, unsigned level, result_word word)
{
    return result_is_known(word) ? is_live(tree, level - 1, result_id(word))
                                 : word == 0 || tree->step;
}

static bool verify_level(const struct tree *tree, unsigned level)
{
    bool sound = store_verify(tree_squares(tree, level)) && store_verify(tree_memos(tree, level));
    for (node_id id = 0; level > tree->leaf_level && is_live(tree, level, id); id++) {
        const struct node *node = tree_node(tree, level, id);
        for (unsigned quadrant = 0; quadrant < 4; quadrant++)
            sound &= is_live(tree, level - 1, node->quad.child[quadrant]);
        sound &= is_sound_result(tree, level, node->result);
    }
    for (node_id id = 1; id < store_count(tree_memos(tree, level)); id++) {
        const struct memo *memo = tree_memo(tree, level, id);
        sound &= is_live(tree, level, memo->key.square) && is_live(tree, level, memo->key.partner);
        if (memo_has_result(memo))
            sound &= is_sound_result(tree, level, memo->result) &&
                     is_live(tree, level - 1, memo->partner_result);
    }
    return sound;
}

bool tree_verify(const struct tree *tree)
{
    bool sound = true;
    for (unsigned level = tree->leaf_level; level <= tree->top_level; level++)
        sound &= verify_level(tree, level);
    for (const struct cells *cells = tree->handles; cells; cells = cells->next)
        sound &= cells->root.id == 0 || is_live(tree, cells->root.level, cells->root.id);
    return sound;
}
