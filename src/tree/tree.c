#include "tree/tree.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

bool tree_reach(struct tree *tree, unsigned level)
{
    if (level >= tree->level_capacity) {
        unsigned capacity = 2 * level + 64;
        struct store *stores = realloc(tree->stores, capacity * sizeof *stores);
        if (!stores)
            return false;
        tree->stores = stores;
        tree->level_capacity = capacity;
    }
    for (; tree->top_level < level; tree->top_level++) {
        size_t item_bytes = tree->top_level < LEAF_LEVEL ? tree->planes * sizeof(struct leaf_plane)
                                                         : sizeof(struct node);
        if (!store_init(&tree->stores[tree->top_level + 1], &tree->forest->memory, item_bytes))
            return false;
    }
    return true;
}

struct tree *forest_tree(struct forest *forest, const struct rule *rule)
{
    for (struct tree *tree = forest->trees; tree; tree = tree->next) {
        if (strcmp(tree->rule_name, rule->name) == 0 && tree->planes == rule_planes(rule))
            return tree;
    }
    struct tree *tree = malloc(sizeof *tree);
    if (!tree)
        return NULL;
    *tree = (struct tree){.forest = forest,
                          .next = forest->trees,
                          .rule_name = strdup(rule->name),
                          .planes = rule_planes(rule),
                          .top_level = LEAF_LEVEL - 1,
                          .populations = {.memory = &forest->memory},
                          .short_results = {.memory = &forest->memory}};
    mpz_init(tree->long_count);
    forest->trees = tree;
    if (!tree->rule_name || !tree_reach(tree, LEAF_LEVEL)) {
        tree_free(tree);
        return NULL;
    }
    return tree;
}

void tree_free(struct tree *tree)
{
    assert(!tree->handles && !tree->root_lists);
    struct tree **link = &tree->forest->trees;
    while (*link != tree)
        link = &(*link)->next;
    *link = tree->next;
    for (unsigned level = LEAF_LEVEL; level <= tree->top_level; level++)
        store_destroy(&tree->stores[level], &tree->forest->memory);
    map_clear(&tree->populations);
    map_clear(&tree->short_results);
    mpz_clear(tree->long_count);
    free(tree->stores);
    free(tree->rule_name);
    free(tree);
}

size_t forest_size(const struct forest *forest)
{
    size_t size = 0;
    for (const struct tree *tree = forest->trees; tree; tree = tree->next) {
        for (unsigned level = LEAF_LEVEL; level <= tree->top_level; level++)
            size += store_count(&tree->stores[level]) - 1;
    }
    return size;
}

static node_id make(struct tree *tree, unsigned level, const void *key)
{
    tree->squares_made++;
    if (!tree->exhausted && (level <= tree->top_level || tree_reach(tree, level)) &&
        store_reserve(&tree->stores[level], &tree->forest->memory, 1))
        return store_intern_one(&tree->stores[level], key);
    tree->exhausted = true;
    return 0;
}

node_id tree_make_node(struct tree *tree, unsigned level, struct quad quad)
{
    assert(level > LEAF_LEVEL);
    if ((quad.child[NW] | quad.child[NE] | quad.child[SW] | quad.child[SE]) == 0)
        return 0;
    return make(tree, level, &quad);
}

node_id tree_make_leaf(struct tree *tree, const struct leaf_plane *leaf)
{
    return make(tree, LEAF_LEVEL, leaf);
}

hl_status tree_check(struct tree *tree)
{
    if (!tree->exhausted)
        return HL_OK;
    tree->exhausted = false;
    return FAIL_BUDGET(&tree->forest->memory, &tree->forest->failure);
}

uint64_t tree_remember(struct tree *tree, struct map *memo, struct map_key key, uint64_t value)
{
    if (!tree->exhausted && !map_put(memo, key, value))
        tree->exhausted = true;
    return value;
}
