/* Reading macrocell. The file's nodes go down to 8 x 8 or 2 x 2 cells, well below our leaves. */
#include "format/formats.h"
#include "format/tile.h"

#include <inttypes.h>

/*
 * A node of the file. From LEAF_LEVEL up, `value` is its id. Below, it is the index in `words` of a
 * tile for each plane, or at level 4 of its quarters' four indices. 0 is empty in every case.
 */
struct entry {
    uint32_t level, value;
};

struct macrocell {
    struct reader *reader;
    struct tree *tree; /* NULL before the first node. */
    unsigned states;
    unsigned top_level; /* Of any node so far. */
    struct block entries, words;
    size_t entry_count, word_count;
};

enum {
    WORDS_OF_QUAD = sizeof(struct quad) / sizeof(uint64_t),
};

static hl_status reserve(struct macrocell *file, struct block *block, size_t count)
{
    struct reader *reader = file->reader;
    if (count > UINT32_MAX)
        return FAIL(reader->failure, HL_ERR_TOO_LARGE, "the file has too many nodes");
    size_t bytes = count * sizeof(uint64_t); /* An entry is as large as a word. */
    if (bytes > block->bytes && !memory_reserve(reader->input.memory, block, bytes))
        return FAIL_BUDGET(reader->input.memory, reader->failure);
    return HL_OK;
}

static hl_status add_entry(struct macrocell *file, unsigned level, uint32_t value)
{
    TRY(reserve(file, &file->entries, file->entry_count + 1));
    struct entry *entries = file->entries.data;
    entries[file->entry_count++] = (struct entry){level, value};
    file->top_level = level > file->top_level ? level : file->top_level;
    return HL_OK;
}

static const uint64_t *words_at(const struct macrocell *file, uint32_t index)
{
    return (const uint64_t *)file->words.data + index;
}

static hl_status add_words(struct macrocell *file, unsigned level, const void *words, size_t count)
{
    size_t index = file->word_count;
    TRY(reserve(file, &file->words, index + count));
    memcpy((uint64_t *)file->words.data + index, words, count * sizeof(uint64_t));
    file->word_count += count;
    return add_entry(file, level, (uint32_t)index);
}

/* Open the tree, and make node 0, which reads as empty at every level. */
static hl_status begin_nodes(struct macrocell *file)
{
    static const uint64_t zeros[RULE_MAX_PLANES];
    TRY(reader_open_cells(file->reader));
    file->tree = file->reader->pattern->cells.tree;
    file->states = file->reader->pattern->rule.states;
    return add_words(file, 0, zeros, RULE_MAX_PLANES);
}

/* ---- Squares smaller than a leaf ---- */

static hl_status read_tile(struct macrocell *file, struct text line)
{
    struct failure *failure = file->reader->failure;
    uint64_t planes[RULE_MAX_PLANES] = {0};
    uint64_t tile = 0;
    unsigned row_start = 0, x = 0;
    for (; !text_is_empty(line); line.at++) {
        char byte = *line.at;
        /* Valid bytes take no branch, since no predictor could learn their order. */
        bool live = byte == '*', ends_row = byte == '$';
        if (!(live | ends_row | (byte == '.')))
            break;
        if (live & ((x >= TILE_SIDE) | (row_start >= 64)))
            return FAIL(failure, HL_ERR_INPUT, "%s",
                        x >= TILE_SIDE ? "leaf row is wider than 8 cells"
                                       : "leaf has more than 8 rows");
        tile |= (uint64_t)live << ((row_start + x) & 63);
        row_start += (unsigned)(ends_row & (row_start < 64)) * TILE_SIDE;
        x = (x + (x < TILE_SIDE)) & ((unsigned)ends_row - 1);
    }
    text_skip_spaces(&line);
    if (!text_is_empty(line))
        return FAIL_STRAY_BYTE(failure, *line.at, "a leaf");
    planes[0] = tile;
    return add_words(file, TILE_LEVEL, planes, file->tree->planes);
}

/* How far the top left cell of a quarter is from that of a tile of `level`, in bits. */
static unsigned quarter_shift(unsigned level, unsigned quadrant)
{
    return (quadrant % 2 + quadrant / 2 * TILE_SIDE) << (level - 1);
}

static hl_status add_states(struct macrocell *file, const uint64_t states[4])
{
    uint64_t planes[RULE_MAX_PLANES] = {0};
    for (unsigned i = 0; i < 4; i++) {
        if (states[i] >= file->states)
            return FAIL(file->reader->failure, HL_ERR_INPUT,
                        "state %" PRIu64 " is out of range for a %u-state rule", states[i],
                        file->states);
        for (unsigned plane = 0; plane < file->tree->planes; plane++)
            planes[plane] |= (states[i] >> plane & 1) << quarter_shift(1, i);
    }
    return add_words(file, 1, planes, file->tree->planes);
}

static hl_status add_tile(struct macrocell *file, unsigned level, struct quad quarters)
{
    uint64_t planes[RULE_MAX_PLANES] = {0};
    for (unsigned i = 0; i < 4; i++)
        for (unsigned plane = 0; plane < file->tree->planes; plane++)
            planes[plane] |= words_at(file, quarters.child[i])[plane] << quarter_shift(level, i);
    return add_words(file, level, planes, file->tree->planes);
}

static struct quad quad_at(const struct macrocell *file, uint32_t index)
{
    struct quad quad;
    memcpy(&quad, words_at(file, index), sizeof quad);
    return quad;
}

/* `quarters` has the four tiles of each quarter. */
static node_id make_leaf(const struct macrocell *file, const struct quad quarters[4])
{
    struct leaf_plane leaf[RULE_MAX_PLANES];
    for (unsigned plane = 0; plane < file->tree->planes; plane++) {
        uint64_t tiles[LEAF_TILES];
#pragma GCC unroll 16
        for (unsigned i = 0; i < LEAF_TILES; i++)
            tiles[tile_number(i / 4, i % 4)] = words_at(file, quarters[i / 4].child[i % 4])[plane];
        plane_from_tiles(&leaf[plane], tiles);
    }
    return tree_make_leaf(file->tree, leaf);
}

static node_id make_square(const struct macrocell *file, unsigned level, struct quad quad)
{
    if (level > LEAF_LEVEL)
        return tree_make_node(file->tree, level, quad);
    struct quad quarters[4];
    for (unsigned i = 0; i < 4; i++)
        quarters[i] = quad_at(file, quad.child[i]);
    return make_leaf(file, quarters);
}

/* ---- Nodes ---- */

static hl_status add_node(struct macrocell *file, unsigned level, const uint64_t children[4])
{
    struct failure *failure = file->reader->failure;
    const struct entry *entries = file->entries.data;
    struct quad quad;
    for (unsigned i = 0; i < 4; i++) {
        if (children[i] >= file->entry_count)
            return FAIL(failure, HL_ERR_INPUT, "child node %" PRIu64 " is not defined yet",
                        children[i]);
        struct entry child = entries[children[i]];
        if ((children[i] != 0) & (child.level != level - 1))
            return FAIL(failure, HL_ERR_INPUT,
                        "child node %" PRIu64 " has the wrong level: %u, not %u", children[i],
                        child.level, level - 1);
        quad.child[i] = child.value;
    }
    if (level <= TILE_LEVEL)
        return add_tile(file, level, quad);
    if (level < LEAF_LEVEL)
        return add_words(file, level, &quad, WORDS_OF_QUAD);
    node_id id = make_square(file, level, quad);
    return file->tree->exhausted ? tree_check(file->tree) : add_entry(file, level, id);
}

/* Quicker than text_take_integer(), by relying on the '\n' that follows a line. */
static bool take_number(struct text *line, uint64_t *number)
{
    const char *at = line->at + (*line->at == ' ');
    if (!is_digit(*at)) {
        text_skip_spaces(line);
        at = line->at;
        if (!is_digit(*at))
            return false;
    }
    uint64_t value = 0;
    for (; is_digit(*at) && value <= UINT32_MAX; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    line->at = at;
    *number = value;
    return !is_digit(*at);
}

static hl_status read_node(struct macrocell *file, struct text line)
{
    struct failure *failure = file->reader->failure;
    uint64_t numbers[5];
    size_t count = 0;
    while (count < 5 && take_number(&line, &numbers[count]))
        count++;
    if (!text_is_empty(line))
        text_skip_spaces(&line);
    if (!text_is_empty(line) && !is_digit(*line.at))
        return FAIL_STRAY_BYTE(failure, *line.at, "a node");
    if (!text_is_empty(line))
        return FAIL(failure, HL_ERR_INPUT, "%s",
                    count < 5 ? "a number is too large" : "node has more than four children");
    if (count < 5)
        return FAIL(failure, HL_ERR_INPUT, "node has fewer than four children");
    if (numbers[0] == 0)
        return FAIL(failure, HL_ERR_INPUT, "a node's level must be 1 or more");
    if (numbers[0] > TREE_MAX_LEVEL)
        return FAIL(failure, HL_ERR_TOO_LARGE, "level %" PRIu64 " is past the limit of %d",
                    numbers[0], TREE_MAX_LEVEL);
    return numbers[0] == 1 ? add_states(file, numbers + 1)
                           : add_node(file, (unsigned)numbers[0], numbers + 1);
}

/* ---- The root ---- */

/* A leaf that has a root of at most LEAF_LEVEL in its top left corner. */
static node_id leaf_of_small_root(const struct macrocell *file, struct entry root)
{
    if (root.level == LEAF_LEVEL)
        return root.value;
    struct quad quarters[4] = {{{root.value}}};
    if (root.level > TILE_LEVEL)
        quarters[NW] = quad_at(file, root.value);
    return make_leaf(file, quarters);
}

/* The node with the same centre as a root that is too small to be one. */
static struct square surround_small_root(const struct macrocell *file, struct entry root)
{
    unsigned half = 1U << root.level >> 1;
    node_id whole = leaf_of_small_root(file, root);
    struct quad quad;
    for (unsigned i = 0; i < 4; i++) {
        struct leaf_plane leaf[RULE_MAX_PLANES] = {0};
        unsigned from_y = i < SW ? 0 : half, to_y = i < SW ? LEAF_SIDE - half : 0;
        for (unsigned plane = 0; plane < file->tree->planes; plane++)
            for (unsigned y = 0; y < half; y++) {
                uint32_t row = tree_leaf(file->tree, whole)[plane].rows[leaf_row(from_y + y)];
                leaf[plane].rows[leaf_row(to_y + y)] =
                    i % 2 == 0 ? row << (LEAF_SIDE - half) : row >> half;
            }
        quad.child[i] = tree_make_leaf(file->tree, leaf);
    }
    return (struct square){tree_make_node(file->tree, LEAF_LEVEL + 1, quad), LEAF_LEVEL + 1};
}

static hl_status adopt_last_node(const struct macrocell *file)
{
    struct entry root = ((const struct entry *)file->entries.data)[file->entry_count - 1];
    /* Nothing else marks the end of a file. Only a timeline has squares outside its root. */
    if (root.level < file->top_level && !file->reader->origin->timeline)
        return FAIL(file->reader->failure, HL_ERR_INPUT,
                    "the file seems cut short: its last node, of level %u, cannot hold an earlier "
                    "one of level %u",
                    root.level, file->top_level);
    struct square square = {root.value, root.level};
    if (root.level <= LEAF_LEVEL)
        square = surround_small_root(file, root);
    return cells_adopt(&file->reader->pattern->cells, square);
}

/* ---- Lines ---- */

static hl_status read_hash_line(struct reader *reader, struct text line)
{
    if (text_take_tag(&line, "#R"))
        return reader_rule(reader, line);
    if (text_take_tag(&line, "#G"))
        return text_to_number(text_trim(line), false, reader->pattern->generation, reader->failure);
    if (!text_take_word(&line, "#FRAMES") && !text_take_word(&line, "#FRAME"))
        return reader_hash_note(reader, line);
    reader->origin->timeline = true;
    return HL_OK;
}

static hl_status read_line(struct macrocell *file, struct text line)
{
    text_skip_spaces(&line);
    if (text_is_empty(line))
        return HL_OK;
    if (*line.at == '#')
        return read_hash_line(file->reader, line);
    if (file->tree == NULL)
        TRY(begin_nodes(file));
    return is_digit(*line.at) ? read_node(file, line) : read_tile(file, line);
}

static hl_status read_lines(struct macrocell *file)
{
    struct reader *reader = file->reader;
    struct text line;
    /* The title, and then the line of "[M2]", which names only the program that wrote it. */
    while (reader_line(reader, &line) && reader_is_in_title(reader))
        TRY(reader_prose(reader, line));
    while (reader_line(reader, &line))
        TRY(read_line(file, line));
    TRY(reader->input.status);
    return file->tree == NULL ? reader_open_cells(reader) : adopt_last_node(file);
}

hl_status macrocell_read(struct reader *reader)
{
    struct macrocell file = {.reader = reader};
    reader->pattern->positioned = true;
    hl_status status = read_lines(&file);
    memory_release(reader->input.memory, &file.entries);
    memory_release(reader->input.memory, &file.words);
    return status;
}
