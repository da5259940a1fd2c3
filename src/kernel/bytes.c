#include "kernel/bytes.h"

#include "base/inline.h"
#include "kernel/bands.h"
#include "kernel/byte_rows.h"
#include "kernel/decision.h"

#include <string.h>

enum {
    SMALL_LEVEL = 2,
    SMALL_SIDE = 1 << SMALL_LEVEL,
    SMALL_BYTES = SMALL_SIDE * SMALL_SIDE,
    SQUARE_SIDE = 2 * SMALL_SIDE,

    /* Measured, against Life: for every cell, and for a patch of which some cells change. */
    SLOWNESS = 256,
    PATCH_SLOWNESS = 24,
};

/* A bit for each cell in which two rows differ. */
INLINE uint32_t row_difference(const uint8_t *first, const uint8_t *second)
{
    uint32_t bits = 0;
#pragma GCC unroll 4
    for (unsigned x = 0; x < LEAF_SIDE; x += WORD_BYTES)
        bits |= gather_bits(live_bytes(load_word(first + x) ^ load_word(second + x))) << x;
    return bits;
}

static uint32_t count_live(const uint8_t *cells, size_t count)
{
    uint64_t sums = 0;
    for (size_t i = 0; i < count; i += WORD_BYTES)
        sums += live_bytes(load_word(cells + i));
    sums = (sums & 0x00FF00FF00FF00FF) + (sums >> 8 & 0x00FF00FF00FF00FF);
    return (uint32_t)(sums * 0x0001000100010001 >> 48);
}

/* ---- HashLife's leaves, and squares of 8 x 8 cells ---- */

/* Of a cell, among the small leaves that make up a pattern's. */
static size_t place_in_leaves(unsigned x, unsigned y)
{
    return (y / SMALL_SIDE * LEAF_SIDE + x) * SMALL_SIDE + y % SMALL_SIDE * SMALL_SIDE;
}

static void write_leaves(const struct automaton *automaton, void *leaves, unsigned left,
                         unsigned top, const struct leaf_plane *leaf)
{
    (void)left;
    for (unsigned y = top; y < LEAF_SIDE; y++) {
        uint8_t row[LEAF_SIDE];
        if (leaf_live_row(leaf, automaton->planes, y) == 0)
            continue;
        row_from_planes(row, leaf, automaton->planes, y);
        for (unsigned x = 0; x < LEAF_SIDE; x += SMALL_SIDE)
            memcpy((uint8_t *)leaves + place_in_leaves(x, y), row + x, SMALL_SIDE);
    }
}

static void read_leaves(const struct automaton *automaton, const void *leaves, unsigned left,
                        unsigned top, struct leaf_plane *leaf)
{
    (void)left;
    for (unsigned y = top; y < LEAF_SIDE; y++) {
        uint8_t row[LEAF_SIDE];
        for (unsigned x = 0; x < LEAF_SIDE; x += SMALL_SIDE)
            memcpy(row + x, (const uint8_t *)leaves + place_in_leaves(x, y), SMALL_SIDE);
        row_to_planes(row, leaf, automaton->planes, y);
    }
}

static uint64_t count_leaf(const struct automaton *automaton, const void *leaf)
{
    (void)automaton;
    return count_live(leaf, SMALL_BYTES);
}

/* Step all but a border of `margin` cells. */
INLINE void step_square(struct lookup lookup, const uint8_t *restrict from, uint8_t *restrict to,
                        unsigned margin, unsigned to_side)
{
    for (unsigned y = margin; y < SQUARE_SIDE - margin; y++, to += to_side) {
#pragma GCC unroll 6
        for (unsigned x = margin; x < SQUARE_SIDE - margin; x++)
            to[x - margin] = lookup_next(lookup, from + y * SQUARE_SIDE + x);
    }
}

INLINE void copy_centre(const uint8_t *square, uint8_t *centre)
{
    for (unsigned y = 0; y < SMALL_SIDE; y++)
        memcpy(centre + y * SMALL_SIDE, square + (y + 2) * SQUARE_SIDE + 2, SMALL_SIDE);
}

/* Make the cells that are walls in `walls` 0, or with `mark` walls again. */
INLINE void set_walls(uint8_t *cells, const uint8_t *walls, size_t count, uint8_t wall,
                      uint8_t mark)
{
    for (size_t i = 0; i < count; i++)
        cells[i] = walls[i] == wall ? mark : cells[i];
}

INLINE void advance_square_with(struct lookup lookup, uint8_t wall, unsigned generations,
                                const void *const quarters[4], uint8_t *centre)
{
    uint8_t start[SQUARE_SIDE * SQUARE_SIDE];
    uint8_t between[sizeof start] = {0};
    uint8_t walls[sizeof start];
#pragma GCC unroll 16
    for (unsigned i = 0; i < 2 * SQUARE_SIDE; i++)
        memcpy(start + i * SMALL_SIDE,
               (const uint8_t *)quarters[i / SQUARE_SIDE * 2 + i % 2] +
                   i / 2 % SMALL_SIDE * SMALL_SIDE,
               SMALL_SIDE);
    if (generations == 0) {
        copy_centre(start, centre);
        return;
    }
    if (wall)
        set_walls(start, memcpy(walls, start, sizeof start), sizeof start, wall, 0);
    if (generations == 2)
        step_square(lookup, start, between + SQUARE_SIDE + 1, 1, SQUARE_SIDE);
    if (wall)
        set_walls(between, walls, sizeof start, wall, 0);
    step_square(lookup, generations == 2 ? between : start, centre, 2, SMALL_SIDE);
    if (wall) {
        copy_centre(walls, start);
        set_walls(centre, start, SMALL_BYTES, wall, wall);
    }
}

static void advance_square(const struct automaton *automaton, bool odd, unsigned generations,
                           const void *const quarters[4], void *centre)
{
    (void)odd;
    WITH_LOOKUP(
        automaton->diagram, 1, SQUARE_SIDE,
        advance_square_with(lookup, (uint8_t)automaton->wall, generations, quarters, centre))
}

/* ---- Patches ---- */

/*
 * A patch is stepped into the one that holds its state of two generations earlier. A cell there is
 * right already, unless it was written from outside or its surroundings differ from back then.
 */
struct byte_patch {
    uint8_t cells[LEAF_SIDE][LEAF_SIDE];
    uint32_t changed[LEAF_SIDE]; /* By row: at least the cells that differ from back then. */
    uint32_t written[LEAF_SIDE];
};

enum {
    LAST = LEAF_SIDE - 1,
    PADDED_SIDE = LEAF_SIDE + 2,
    PADDED_ROW_BYTES = 48,
};

/* The cells of a row that are in reach of a change in it. */
INLINE uint32_t changes_near(const struct byte_patch *const three[3], unsigned y)
{
    uint32_t changed = three[1]->changed[y];
    return changed | changed << 1 | changed >> 1 | three[0]->changed[y] >> LAST |
           three[2]->changed[y] << LAST;
}

INLINE void pad_row(uint8_t *padded, const struct byte_patch *const three[3], unsigned y)
{
    padded[0] = three[0]->cells[y][LAST];
    memcpy(padded + 1, three[1]->cells[y], LEAF_SIDE);
    padded[LEAF_SIDE + 1] = three[2]->cells[y][0];
}

/* Gives the cells that have changed. */
INLINE uint32_t step_row(struct lookup lookup, const uint8_t *restrict from, uint8_t *restrict to,
                         uint32_t cells)
{
    uint32_t changed = 0;
    for (; cells; cells &= cells - 1) {
        unsigned x = (unsigned)__builtin_ctz(cells);
        uint8_t state = lookup_next(lookup, from + x);
        changed |= state != to[x] ? cells & -cells : 0;
        to[x] = state;
    }
    return changed;
}

/* For three patches in a row: whether each holds or touches any of the middle one's `cells`. */
INLINE unsigned reach_across(uint32_t cells)
{
    return (cells & 1) | (unsigned)(cells != 0) << 1 | cells >> LAST << 2;
}

INLINE unsigned advance_patch_with(struct lookup lookup,
                                   const struct byte_patch *const around[PATCH_AROUND],
                                   struct byte_patch *restrict next)
{
    uint32_t near[PADDED_SIDE];
    uint32_t stale[LEAF_SIDE];
    uint32_t stale_rows = 0;
    near[0] = changes_near(around, LAST);
    for (unsigned y = 0; y < LEAF_SIDE; y++)
        near[1 + y] = changes_near(around + 3, y);
    near[1 + LEAF_SIDE] = changes_near(around + 6, 0);
    uint8_t is_stale[LEAF_SIDE];
    for (unsigned y = 0; y < LEAF_SIDE; y++) {
        stale[y] = near[y] | near[y + 1] | near[y + 2] | next->written[y];
        is_stale[y] = stale[y] != 0;
        next->changed[y] = next->written[y] = 0;
    }
    for (unsigned y = 0; y < LEAF_SIDE; y += WORD_BYTES)
        stale_rows |= gather_bits(load_word(is_stale + y)) << y;

    uint8_t padded[PADDED_SIDE][PADDED_ROW_BYTES];
    pad_row(padded[0], around, LAST);
    for (uint32_t rows = stale_rows | stale_rows << 1 | stale_rows >> 1; rows; rows &= rows - 1)
        pad_row(padded[1 + __builtin_ctz(rows)], around + 3, (unsigned)__builtin_ctz(rows));
    pad_row(padded[1 + LEAF_SIDE], around + 6, 0);
    uint32_t changed = 0;
    for (; stale_rows; stale_rows &= stale_rows - 1) {
        unsigned y = (unsigned)__builtin_ctz(stale_rows);
        changed |= next->changed[y] = step_row(
            lookup, (uint8_t *)padded + (1 + y) * PADDED_ROW_BYTES + 1, next->cells[y], stale[y]);
    }
    return reach_across(next->changed[0]) | reach_across(changed) << 3 |
           reach_across(next->changed[LAST]) << 6;
}

static unsigned advance_patch(const struct automaton *automaton, bool odd,
                              const void *const around[PATCH_AROUND], void *next)
{
    (void)odd;
    const struct byte_patch *patches[PATCH_AROUND];
    unsigned reach = 0;
    for (unsigned side = 0; side < PATCH_AROUND; side++)
        patches[side] = around[side];
    WITH_LOOKUP(automaton->diagram, 1, PADDED_ROW_BYTES,
                reach = advance_patch_with(lookup, patches, next))
    return reach;
}

static struct patch_measures measure_patch(const struct automaton *automaton, const void *patch)
{
    (void)automaton;
    static const uint8_t empty_row[LEAF_SIDE];
    const struct byte_patch *bytes = patch;
    struct patch_measures measures = {.population =
                                          count_live((const uint8_t *)bytes, sizeof bytes->cells)};
    if (measures.population == 0)
        return measures;
    uint8_t columns[LEAF_SIDE] = {0};
    uint32_t lines[2] = {0};
    for (unsigned y = 0; y < LEAF_SIDE; y++) {
        uint64_t live = 0;
        for (unsigned x = 0; x < LEAF_SIDE; x++)
            columns[x] |= bytes->cells[y][x];
        for (unsigned x = 0; x < LEAF_SIDE; x += WORD_BYTES)
            live |= load_word(bytes->cells[y] + x);
        lines[AXIS_Y] |= (uint32_t)(live != 0) << y;
    }
    lines[AXIS_X] = row_difference(columns, empty_row);
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
        measures.min[axis] = (uint16_t)__builtin_ctz(lines[axis]);
        measures.max[axis] = (uint16_t)(LAST - __builtin_clz(lines[axis]));
    }
    return measures;
}

static void read_patch(const struct automaton *automaton, const void *patch, unsigned left,
                       unsigned top, struct leaf_plane *leaf)
{
    (void)left;
    for (unsigned y = top; y < LEAF_SIDE; y++)
        row_to_planes(((const struct byte_patch *)patch)->cells[y], leaf, automaton->planes, y);
}

static void note_writing(struct byte_patch *patch, unsigned y, uint32_t cells)
{
    patch->changed[y] |= cells;
    patch->written[y] |= cells;
}

static void write_patch(const struct automaton *automaton, void *patch, unsigned left, unsigned top,
                        const struct leaf_plane *leaf)
{
    (void)left;
    struct byte_patch *bytes = patch;
    for (unsigned y = top; y < LEAF_SIDE; y++) {
        uint8_t row[LEAF_SIDE];
        row_from_planes(row, leaf, automaton->planes, y);
        note_writing(bytes, y, row_difference(row, bytes->cells[y]));
        memcpy(bytes->cells[y], row, sizeof row);
    }
}

static void set_cell(const struct automaton *automaton, void *patch, unsigned x, unsigned y,
                     unsigned state)
{
    (void)automaton;
    ((struct byte_patch *)patch)->cells[y][x] = (uint8_t)state;
    note_writing(patch, y, UINT32_C(1) << x);
}

/* ---- Tiles of a board, which stay bit planes in between ---- */

/*
 * The same 64 columns of one row of every band. Byte b of word j of a band is column 8b + j, which
 * is what a transposition of the planes gives, and keeps each neighbour at a fixed distance.
 */
struct byte_row {
    struct bands west, words[WORD_BYTES], east;
};

/* In each byte's place, swap bit i of word j with bit j of word i. */
INLINE void transpose(struct bands words[WORD_BYTES])
{
#pragma GCC unroll 3
    for (unsigned apart = 1; apart < WORD_BYTES; apart *= 2) {
        uint64_t mask = UINT64_MAX / ((1U << apart) + 1);
#pragma GCC unroll 8
        for (unsigned low = 0; low < WORD_BYTES; low++) {
            for (unsigned band = 0; band < BANDS && !(low & apart); band++) {
                uint64_t *first = &words[low].word[band];
                uint64_t *second = &words[low + apart].word[band];
                uint64_t swapped = (*first >> apart ^ *second) & mask;
                *first ^= swapped << apart;
                *second ^= swapped;
            }
        }
    }
}

static void load_byte_row(struct byte_row *restrict row, const struct bands *from,
                          const struct tile *tile, unsigned planes)
{
    *row = (struct byte_row){0};
    for (unsigned plane = 0; plane < planes; plane++, from += tile->plane_step) {
        const struct bands *west = from - tile->column_step;
        const struct bands *east = from + tile->column_step;
        row->words[plane] = *from;
        for (unsigned band = 0; band < BANDS; band++) {
            row->west.word[band] |= west->word[band] >> 63 << plane;
            row->east.word[band] |= (east->word[band] & 1) << (56 + plane);
        }
    }
    transpose(row->words);
    for (unsigned band = 0; band < BANDS; band++) {
        row->west.word[band] |= row->words[WORD_BYTES - 1].word[band] << 8;
        row->east.word[band] |= row->words[0].word[band] >> 8;
    }
}

INLINE void step_run(struct lookup lookup, const uint8_t *restrict from, uint8_t *restrict to,
                     size_t count)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++)
        to[i] = lookup_next(lookup, from + i);
}

static void step_byte_row(const struct automaton *automaton, const uint8_t *from, struct bands *to,
                          const struct tile *tile)
{
    struct bands words[WORD_BYTES];
    WITH_LOOKUP(automaton->diagram, sizeof(struct bands), sizeof(struct byte_row),
                step_run(lookup, from, (uint8_t *)words, sizeof words))
    transpose(words);
    for (unsigned plane = 0; plane < automaton->planes; plane++)
        to[plane * tile->plane_step] = words[plane];
}

static void advance_tile(const struct automaton *automaton, bool odd, const struct tile *tile)
{
    (void)odd;
    for (size_t column = 0; column < tile->columns; column++) {
        for (size_t top = 0; top < tile->rows; top += BAND_ROWS) {
            struct byte_row rows[BAND_ROWS + 2];
            size_t place = column * tile->column_step + top;
            for (size_t y = 0; y < BAND_ROWS + 2; y++)
                load_byte_row(&rows[y], tile->from + place + y - 1, tile, automaton->planes);
            for (size_t y = 0; y < BAND_ROWS; y++)
                step_byte_row(automaton,
                              (uint8_t *)rows + (y + 1) * sizeof *rows + sizeof rows->west,
                              tile->to + place + y, tile);
        }
    }
}

void bytes_describe(struct automaton *automaton)
{
    static const struct kernel kernel = {.name = "bytes",
                                         .advance_square = advance_square,
                                         .advance_patch = advance_patch,
                                         .measure_patch = measure_patch,
                                         .read_patch = read_patch,
                                         .write_patch = write_patch,
                                         .set_cell = set_cell,
                                         .advance_tile = advance_tile};
    static const struct packing packing = {write_leaves, read_leaves, count_leaf};
    automaton->kernel = &kernel;
    automaton->packing = &packing;
    automaton->symmetries = automaton->diagram->symmetries;
    automaton->fills_space = automaton->diagram->fills_space;
    automaton->slowness = SLOWNESS;
    automaton->patch_slowness = PATCH_SLOWNESS;
    automaton->leaf_level = SMALL_LEVEL;
    automaton->leaf_bytes = SMALL_BYTES;
    automaton->patch_level = LEAF_LEVEL;
    automaton->patch_bytes = sizeof(struct byte_patch);
}
