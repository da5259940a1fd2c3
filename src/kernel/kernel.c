/*
 * The shapes of cells that the kernel advances. Compiled once for each instruction set, which
 * KERNEL_VARIANT names.
 *
 * Everything here is inlined into the entry points, once for each kind of transition, so the
 * tests of `kind` and the small loops leave no trace in the machine code.
 */
#include "kernel/strip.h"

/* ---- Squares of 64 x 64 cells ---- */

/* One plane. Each band's rows lie between copies of the rows above and below it. */
struct square_plane {
    vector rows[PARTS][BAND_ROWS + 2];
};

INLINE void load_square(struct square_plane *square, const struct leaf_plane *const quarters[4],
                        unsigned plane)
{
#pragma GCC unroll 32
    for (unsigned i = 0; i < PARTS * BAND_ROWS; i++) {
        unsigned part = i / BAND_ROWS;
        unsigned y = i % BAND_ROWS;
        vector west = load_leaf_rows(quarters[0] + plane, quarters[2] + plane, part, y);
        vector east = load_leaf_rows(quarters[1] + plane, quarters[3] + plane, part, y);
        square->rows[part][y + 1] = west | east << LEAF_SIDE;
    }
}

/* The square's own top and bottom wrap round, which is harmless: that never reaches the centre. */
INLINE void join_bands(struct square_plane *square)
{
#pragma GCC unroll 4
    for (unsigned part = 0; part < PARTS; part++) {
        vector *rows = square->rows[part];
        const vector *before = square->rows[(part + PARTS - 1) % PARTS];
        const vector *after = square->rows[(part + 1) % PARTS];
        rows[0] = from_band_above(before[BAND_ROWS], rows[BAND_ROWS]);
        rows[BAND_ROWS + 1] = from_band_below(rows[1], after[1]);
    }
}

INLINE void store_centre(const struct square_plane *square, struct leaf_plane *centre)
{
#pragma GCC unroll 8
    for (unsigned y = 0; y < BAND_ROWS; y++) {
        uint32_t middles[BANDS];
#pragma GCC unroll 4
        for (size_t part = 0; part < PARTS; part++) {
            half_vector middle =
                __builtin_convertvector(square->rows[part][y + 1] >> LEAF_SIDE / 2, half_vector);
            memcpy(&middles[part * LANES], &middle, sizeof middle);
        }
        memcpy(&centre->rows[leaf_row(y)], &middles[LEAF_BANDS / 2], LEAF_BANDS * sizeof *middles);
    }
}

INLINE void advance_square_as(enum transition_kind kind,
                              const struct transition *const transitions[2], unsigned generations,
                              const struct leaf_plane *const quarters[4], struct leaf_plane *centre)
{
    union workspace workspace;
    struct square_plane single;
    struct square_plane several[RULE_MAX_PLANES];
    struct square_plane *square = kind == TRANSITION_CIRCUIT ? several : &single;
    unsigned planes = kind == TRANSITION_CIRCUIT ? transitions[0]->planes : 1;
    struct stepping stepping = prepare(kind, transitions[0], &workspace);

    for (unsigned plane = 0; plane < planes; plane++)
        load_square(&square[plane], quarters, plane);
    for (unsigned generation = 0; generation < generations; generation++) {
        if (stepping.transition != transitions[generation % 2])
            stepping = prepare(kind, transitions[generation % 2], &workspace);
        for (unsigned plane = 0; plane < planes; plane++)
            join_bands(&square[plane]);
        for (unsigned part = 0; part < PARTS; part++) {
            vector *rows = square->rows[part];
            advance_strip(stepping,
                          (struct strip){rows, rows + 1, 1, (ptrdiff_t)PARTS * (BAND_ROWS + 2), 0});
        }
    }
    for (unsigned plane = 0; plane < planes; plane++)
        store_centre(&square[plane], &centre[plane]);
}

static void advance_square(const struct transition *const transitions[2], unsigned generations,
                           const struct leaf_plane *const quarters[4], struct leaf_plane *centre)
{
    if (transitions[0]->kind == TRANSITION_LIFE)
        advance_square_as(TRANSITION_LIFE, transitions, generations, quarters, centre);
    else if (transitions[0]->kind == TRANSITION_TOTALISTIC)
        advance_square_as(TRANSITION_TOTALISTIC, transitions, generations, quarters, centre);
    else
        advance_square_as(TRANSITION_CIRCUIT, transitions, generations, quarters, centre);
}

/* ---- Tiles of a board ---- */

INLINE void advance_tile_as(enum transition_kind kind, const struct transition *transition,
                            struct tile tile)
{
    union workspace workspace;
    struct stepping stepping = prepare(kind, transition, &workspace);
    struct strip strip = {.row_step = PARTS,
                          .plane_step = (ptrdiff_t)tile.plane_step * PARTS,
                          .column_step = (ptrdiff_t)tile.column_step * PARTS};
    if (strip.column_step == 0)
        __builtin_unreachable();
    for (size_t column = 0; column < tile.columns; column++) {
        for (size_t y = 0; y < tile.rows; y += BAND_ROWS) {
            size_t place = column * tile.column_step + y;
            for (unsigned part = 0; part < PARTS; part++) {
                strip.from = (const vector *)(tile.from + place - 1) + part;
                strip.to = (vector *)(tile.to + place) + part;
                advance_strip(stepping, strip);
            }
        }
    }
}

static void advance_tile(const struct transition *transition, const struct tile *tile)
{
    if (transition->kind == TRANSITION_LIFE)
        advance_tile_as(TRANSITION_LIFE, transition, *tile);
    else if (transition->kind == TRANSITION_TOTALISTIC)
        advance_tile_as(TRANSITION_TOTALISTIC, transition, *tile);
    else
        advance_tile_as(TRANSITION_CIRCUIT, transition, *tile);
}

/* ---- Patches of a sheet ---- */

INLINE vector *patch_row(const struct bands *patch, unsigned plane, unsigned y, unsigned part)
{
    return (vector *)&patch[plane * BAND_ROWS + y] + part;
}

INLINE uint64_t any_lane(vector lanes)
{
    uint64_t any = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        any |= lanes[lane];
    return any;
}

/* One part of one plane of a patch, with a row above and below, between its neighbours. */
struct patch_part {
    vector columns[3][BAND_ROWS + 2];
};

INLINE void gather_part(struct patch_part *gathered, const struct bands *const around[PATCH_AROUND],
                        unsigned plane, unsigned part)
{
#pragma GCC unroll 3
    for (unsigned column = 0; column < 3; column++) {
        vector *rows = gathered->columns[column];
        const struct bands *before = around[column + (part == 0 ? 0 : 3)];
        const struct bands *after = around[column + (part == PARTS - 1 ? 6 : 3)];
#pragma GCC unroll 8
        for (unsigned y = 0; y < BAND_ROWS; y++)
            rows[y + 1] = *patch_row(around[column + 3], plane, y, part);
        rows[0] = from_band_above(
            *patch_row(before, plane, BAND_ROWS - 1, (part + PARTS - 1) % PARTS), rows[BAND_ROWS]);
        rows[BAND_ROWS + 1] =
            from_band_below(rows[1], *patch_row(after, plane, 0, (part + 1) % PARTS));
    }
}

/* For three patches in a row: whether each holds or touches any of the middle one's `cells`. */
INLINE unsigned reach_across(uint64_t cells)
{
    return (unsigned)((cells & 1) | (uint64_t)(cells != 0) << 1 | cells >> 63 << 2);
}

INLINE unsigned advance_patch_as(enum transition_kind kind, const struct transition *transition,
                                 const struct bands *const around[PATCH_AROUND], struct bands *next)
{
    union workspace workspace;
    struct patch_part single[2];
    struct patch_part several[2][RULE_MAX_PLANES];
    struct patch_part *from = kind == TRANSITION_CIRCUIT ? several[0] : &single[0];
    struct patch_part *to = kind == TRANSITION_CIRCUIT ? several[1] : &single[1];
    unsigned planes = kind == TRANSITION_CIRCUIT ? transition->planes : 1;
    struct stepping stepping = prepare(kind, transition, &workspace);
    vector changed = {0};
    uint64_t top = 0;
    uint64_t bottom = 0;
#pragma GCC unroll 4
    for (unsigned part = 0; part < PARTS; part++) {
        for (unsigned plane = 0; plane < planes; plane++)
            gather_part(&from[plane], around, plane, part);
        advance_strip(stepping, (struct strip){from->columns[1], to->columns[0], 1,
                                               (ptrdiff_t)3 * (BAND_ROWS + 2), BAND_ROWS + 2});
        for (unsigned plane = 0; plane < planes; plane++) {
#pragma GCC unroll 8
            for (unsigned y = 0; y < BAND_ROWS; y++) {
                vector change = *patch_row(next, plane, y, part) ^ to[plane].columns[0][y];
                *patch_row(next, plane, y, part) = to[plane].columns[0][y];
                changed |= change;
                top |= part == 0 && y == 0 ? change[0] : 0;
                bottom |= part == PARTS - 1 && y == BAND_ROWS - 1 ? change[LANES - 1] : 0;
            }
        }
    }
    return reach_across(top) | reach_across(any_lane(changed)) << 3 | reach_across(bottom) << 6;
}

static unsigned advance_patch(const struct transition *transition,
                              const struct bands *const around[PATCH_AROUND], struct bands *next)
{
    if (transition->kind == TRANSITION_LIFE)
        return advance_patch_as(TRANSITION_LIFE, transition, around, next);
    if (transition->kind == TRANSITION_TOTALISTIC)
        return advance_patch_as(TRANSITION_TOTALISTIC, transition, around, next);
    return advance_patch_as(TRANSITION_CIRCUIT, transition, around, next);
}

/* Each byte becomes the number of its bits that are set. */
INLINE vector count_in_bytes(vector bits)
{
    vector pairs = bits - (bits >> 1 & 0x5555555555555555);
    vector nibbles = (pairs & 0x3333333333333333) + (pairs >> 2 & 0x3333333333333333);
    return (nibbles + (nibbles >> 4)) & 0x0F0F0F0F0F0F0F0F;
}

static struct headcount count_patch(const struct bands *patch, unsigned planes)
{
    vector columns = {0};
    vector rows = {0};
    vector counts = {0}; /* Four to a lane. */
#pragma GCC unroll 4
    for (unsigned part = 0; part < PARTS; part++) {
        vector band_rows = {0};
        vector bytes = {0};
#pragma GCC unroll 8
        for (unsigned y = 0; y < BAND_ROWS; y++) {
            vector live = *patch_row(patch, 0, y, part);
            for (unsigned plane = 1; plane < planes; plane++)
                live |= *patch_row(patch, plane, y, part);
            columns |= live;
            band_rows |= (vector)(live != 0) & 1U << y;
            bytes += count_in_bytes(live);
        }
        rows |= band_rows << ((vector){LANES_FROM(0)} + (uint64_t)part * LANES) * BAND_ROWS;
        counts += (bytes + (bytes >> 8)) & 0x00FF00FF00FF00FF;
    }
    uint64_t total = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        total += counts[lane];
    struct headcount headcount = {.population = (uint16_t)(total * 0x0001000100010001 >> 48)};
    const uint64_t lines[2] = {any_lane(columns), any_lane(rows)};
    for (unsigned axis = 0; axis < 2 && total != 0; axis++) {
        headcount.min[axis] = (uint8_t)__builtin_ctzll(lines[axis]);
        headcount.max[axis] = (uint8_t)(63 - __builtin_clzll(lines[axis]));
    }
    return headcount;
}

#define DEFINE_KERNEL(variant)                                                                     \
    extern const struct kernel kernel_##variant;                                                   \
    const struct kernel kernel_##variant = {#variant, advance_square, advance_tile, advance_patch, \
                                            count_patch}
#define DEFINE_KERNEL_NAMED(variant) DEFINE_KERNEL(variant)

DEFINE_KERNEL_NAMED(KERNEL_VARIANT);
