/* A generation of Larger than Life on cells that are bytes, a vector at a time: see tally.h. */
#ifndef HL_KERNEL_SUMS_H
#define HL_KERNEL_SUMS_H

#include "base/inline.h"
#include "kernel/automaton.h"
#include "kernel/tally.h"

#include <endian.h>
#include <string.h>

#define EACH_PART _Pragma("GCC unroll 4") for (unsigned part = 0; part < width; part++)

#if defined(__AVX512BW__)
#define VECTOR_CELLS 64
#elif defined(__AVX2__)
#define VECTOR_CELLS 32
#else
#define VECTOR_CELLS 16
#endif

#ifdef __SSE2__
#include <immintrin.h>
#endif

typedef uint8_t lanes8 __attribute__((vector_size(VECTOR_CELLS)));
typedef uint16_t lanes16 __attribute__((vector_size(VECTOR_CELLS)));
typedef uint32_t lanes32 __attribute__((vector_size(VECTOR_CELLS)));
typedef uint64_t lanes64 __attribute__((vector_size(VECTOR_CELLS)));

INLINE lanes8 load_cells(const uint8_t *cells)
{
    lanes8 loaded;
    memcpy(&loaded, cells, sizeof loaded);
    return loaded;
}

INLINE void store_cells(uint8_t *place, lanes8 cells)
{
    memcpy(place, &cells, sizeof cells);
}

INLINE bool any_cell(lanes8 cells)
{
#if VECTOR_CELLS == 64
    return _mm512_test_epi64_mask((__m512i)cells, (__m512i)cells) != 0;
#elif VECTOR_CELLS == 32
    return !_mm256_testz_si256((__m256i)cells, (__m256i)cells);
#else
    return (((lanes64)cells)[0] | ((lanes64)cells)[1]) != 0;
#endif
}

/* ---- Running sums along a row ---- */

/* Each byte takes the one `count` before it in its block of 16, or 0. */
#if VECTOR_CELLS == 64
#define SHIFT_IN_BLOCKS(cells, count) (lanes8) _mm512_bslli_epi128((__m512i)(cells), count)
#elif VECTOR_CELLS == 32
#define SHIFT_IN_BLOCKS(cells, count) (lanes8) _mm256_bslli_epi128((__m256i)(cells), count)
#else
#define EIGHT_FROM(n) n, (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
#define SHIFT_IN_BLOCKS(cells, count)                                                              \
    __builtin_shufflevector((lanes8){0}, cells, EIGHT_FROM(16 - (count)), EIGHT_FROM(24 - (count)))
#endif

/* Every byte of `carry` is the sum so far, and is brought up to date. */
INLINE lanes8 running_sums(lanes8 cells, lanes8 *carry)
{
    cells += SHIFT_IN_BLOCKS(cells, 1);
    cells += SHIFT_IN_BLOCKS(cells, 2);
    cells += SHIFT_IN_BLOCKS(cells, 4);
    cells += SHIFT_IN_BLOCKS(cells, 8);
#if VECTOR_CELLS == 64
    const __m512i zero = _mm512_setzero_si512();
    __m512i blocks = _mm512_shuffle_epi8((__m512i)cells, _mm512_set1_epi8(15));
    __m512i pairs = _mm512_add_epi8(blocks, _mm512_alignr_epi64(blocks, zero, 6));
    __m512i all = _mm512_add_epi8(pairs, _mm512_alignr_epi64(pairs, zero, 4));
    cells += (lanes8)all - (lanes8)blocks;
    lanes8 total = (lanes8)_mm512_shuffle_i64x2(all, all, 0xFF);
#elif VECTOR_CELLS == 32
    __m256i blocks = _mm256_shuffle_epi8((__m256i)cells, _mm256_set1_epi8(15));
    cells += (lanes8)_mm256_permute2x128_si256(blocks, blocks, 0x08);
    lanes8 total = (lanes8)blocks + (lanes8)_mm256_permute2x128_si256(blocks, blocks, 0x01);
#else
    lanes8 total = (lanes8){0} + cells[VECTOR_CELLS - 1];
#endif
    cells += *carry;
    *carry += total;
    return cells;
}

/*
 * The running sums of some rows. They follow each other in memory and carry on from each other, so
 * the byte before any row is the sum that it starts from.
 */
struct summing {
    const struct tally *tally;
    bool weighs_states;
    uint8_t *next;
    lanes8 carry;
};

/* `count` is a multiple of the vector's. */
INLINE void sum_cells(struct summing *summing, const uint8_t *cells, ptrdiff_t count)
{
    for (ptrdiff_t x = 0; x < count; x += VECTOR_CELLS, summing->next += VECTOR_CELLS) {
        lanes8 weights = (lanes8)(load_cells(cells + x) == 1) & 1;
        if (__builtin_expect(summing->weighs_states, false)) {
            for (ptrdiff_t i = 0; i < VECTOR_CELLS; i++)
                summing->next[i] = summing->tally->state_weights[cells[x + i]];
            weights = load_cells(summing->next);
        }
        store_cells(summing->next, running_sums(weights, &summing->carry));
    }
}

INLINE void sum_empty_cells(struct summing *summing, ptrdiff_t count)
{
    for (ptrdiff_t x = 0; x < count; x += VECTOR_CELLS, summing->next += VECTOR_CELLS)
        store_cells(summing->next, summing->carry);
}

/* ---- The sums of neighbourhoods ---- */

/*
 * Those of a vector of cells, `width` bytes each. Part p has the cells that lie in byte p of a lane
 * of that width, so widening takes only masks and shifts.
 */
struct totals {
    lanes8 parts[sizeof(uint32_t)];
};

INLINE lanes8 add_lanes(unsigned width, lanes8 total, lanes8 more, int32_t weight)
{
#define ADD_AS(lanes, lane)                                                                        \
    (lanes8)(weight == 1    ? (lanes)total + (lanes)more                                           \
             : weight == -1 ? (lanes)total - (lanes)more                                           \
                            : (lanes)total + (lanes)more * (lane)weight)
    return width == 1   ? ADD_AS(lanes8, uint8_t)
           : width == 2 ? ADD_AS(lanes16, uint16_t)
                        : ADD_AS(lanes32, uint32_t);
}

/* Some spans, added up. Bytes carry from the low half of a lane, which the high halves undo. */
struct group {
    lanes8 whole;
    lanes16 high;
};

INLINE void group_add(unsigned width, struct group *group, lanes8 span)
{
    group->whole = add_lanes(width == 1 ? 1 : 2, group->whole, span, 1);
    group->high += (lanes16)span >> 8;
}

INLINE void add_group(unsigned width, struct totals *totals, struct group group, int32_t weight)
{
    const lanes16 halves[2] = {(lanes16)group.whole - (group.high << 8), group.high};
    EACH_PART
    {
        lanes32 pairs = (lanes32)halves[part % 2];
        lanes8 more = width == 1   ? group.whole
                      : width == 2 ? (lanes8)pairs
                                   : (lanes8)(part < 2 ? pairs & UINT16_MAX : pairs >> 16);
        totals->parts[part] = add_lanes(width, totals->parts[part], more, weight);
    }
}

/* `rows` is indexed from the cells' own, downwards if `south` is 1 and upwards if it is -1. */
INLINE void add_spans(unsigned width, struct totals *totals, const struct tally *tally,
                      const uint8_t *const *rows, ptrdiff_t x, ptrdiff_t south, bool has_bias)
{
    for (const struct span *span = tally->spans; span < tally->spans + tally->span_count;) {
        struct group group = {0};
        int32_t weight = span->weight;
        for (const struct span *end = span + span->group; span < end; span++) {
            const uint8_t *sums = rows[south * span->row] + x;
            uint8_t bias = (uint8_t)(has_bias * tally->empty_weight * (span->last - span->before));
            group_add(width, &group,
                      load_cells(sums + span->last) - load_cells(sums + span->before) + bias);
        }
        add_group(width, totals, group, weight);
    }
}

/* ---- What they decide ---- */

/* 0xFF for each cell whose total lies in `interval`. */
INLINE lanes8 lie_in(unsigned width, const struct totals *totals, struct interval interval)
{
#define LIE_IN_AS(lanes, lane)                                                                     \
    (lanes8)((lanes)((lanes)totals->parts[part] - (lane)interval.min <=                            \
                     (lane)(interval.max - interval.min)) &                                        \
             (lane)(0xFFU << 8 * part))
    lanes8 inside = {0};
    EACH_PART
    {
        inside |= width == 1   ? LIE_IN_AS(lanes8, uint8_t)
                  : width == 2 ? LIE_IN_AS(lanes16, uint16_t)
                               : LIE_IN_AS(lanes32, uint32_t);
    }
    return inside;
}

INLINE lanes8 lie_in_any(unsigned width, const struct totals *totals, const struct intervals *list)
{
    lanes8 inside = {0};
    for (size_t i = 0; i < list->count; i++)
        inside |= lie_in(width, totals, list->of[i]);
    return inside;
}

/* Each cell's entry in a verdict's table. Those past the end of a row have junk for totals. */
INLINE lanes8 look_up(unsigned width, const struct totals *totals, const uint8_t *table,
                      struct interval possible)
{
#define LOOK_UP_AS(lane)                                                                           \
    do {                                                                                           \
        lane sums[sizeof *totals / sizeof(lane)], found[VECTOR_CELLS / sizeof(lane)];              \
        memcpy(sums, totals, width * sizeof(lanes8));                                              \
        for (size_t i = 0; i < VECTOR_CELLS / width; i++) {                                        \
            found[i] = 0;                                                                          \
            EACH_PART                                                                              \
            {                                                                                      \
                lane place = (lane)(sums[part * VECTOR_CELLS / width + i] - (lane)possible.min);   \
                found[i] |= (lane)((uint32_t)table[place < most ? place : most] << 8 * part);      \
            }                                                                                      \
        }                                                                                          \
        memcpy(&entries, found, sizeof entries);                                                   \
    } while (0)
    const uint32_t most = (uint32_t)(possible.max - possible.min);
    lanes8 entries;
    if (width == 1)
        LOOK_UP_AS(uint8_t);
    else if (width == 2)
        LOOK_UP_AS(uint16_t);
    else
        LOOK_UP_AS(uint32_t);
    return entries;
}

/* For each state: 0xFF for the cells whose totals the verdict has. */
INLINE void judge(unsigned width, const struct totals *totals, const struct tally *tally,
                  const struct verdict *verdict, lanes8 listed[2])
{
    if (verdict->table) {
        lanes8 entries = look_up(width, totals, verdict->table, tally->possible);
        listed[0] = (lanes8)((entries & 1) != 0);
        listed[1] = (lanes8)((entries & 2) != 0);
    } else {
        listed[0] = lie_in_any(width, totals, &verdict->sums[0]);
        listed[1] = lie_in_any(width, totals, &verdict->sums[1]);
    }
}

/* `last` is the rule's highest state. One above it is a wall, and stays. */
INLINE lanes8 age_cells(lanes8 cells, lanes8 born, lanes8 survive, uint8_t last)
{
    lanes8 stays = ((lanes8)(cells == 1) & survive) | (lanes8)(cells > last);
    lanes8 aged = (cells + 1) & (lanes8)(cells < last);
    lanes8 is_empty = (lanes8)(cells == 0);
    return (is_empty & born & 1) | (~is_empty & ((stays & cells) | (~stays & aged)));
}

/* ---- A sheet ---- */

/* Its coordinates are the sheet's. */
struct summed_sheet {
    struct sheet sheet;
    const uint8_t *const *rows; /* The running sums at column 0, from 3 ranges and a lag above. */
    ptrdiff_t first_row;        /* Those above this one are all empty. */
    lanes8 *kept;               /* Room for the totals of a lag's rows. */
};

/* Constants, so that they leave no trace in the machine code. */
struct style {
    unsigned width;
    bool is_box;
    bool is_plain; /* It has two states, and no walls. */
};

/* What the loops need of a box's tally, where no store can be thought to change it. */
struct box_tally {
    struct span spans[2];
    struct interval sums[2];
};

INLINE struct totals find_totals(struct style style, const struct tally *tally,
                                 const struct box_tally *box, const uint8_t *const edges[2],
                                 const uint8_t *const *rows, ptrdiff_t x, lanes8 *kept,
                                 bool starts_odd)
{
    const unsigned width = style.width;
    struct totals totals = {0};
    if (style.is_box || tally->lag > 0) {
        EACH_PART totals.parts[part] = kept[part];
#pragma GCC unroll 2
        for (unsigned i = 0; i < 2 * style.is_box; i++) {
            lanes8 span = load_cells(edges[i] + x + box->spans[i].last) -
                          load_cells(edges[i] + x + box->spans[i].before);
            add_group(width, &totals, (struct group){span, (lanes16)span >> 8}, i ? -1 : 1);
        }
        if (!style.is_box)
            add_spans(width, &totals, tally, rows, x, 1, false);
        EACH_PART kept[part] = totals.parts[part];
        return totals;
    }
    if (!tally->is_staggered && !tally->weighs_states) {
        add_spans(width, &totals, tally, rows, x, 1, false);
        return totals;
    }
    struct totals turned = {0};
    add_spans(width, &totals, tally, rows, x, 1, true);
    if (!tally->is_staggered)
        return totals;
    add_spans(width, &turned, tally, rows, x, -1, true);
    uint16_t is_odd = htole16(starts_odd ? 0x00FF : 0xFF00);
    EACH_PART
    {
        lanes8 mask = width == 1 ? (lanes8)((lanes16){0} + is_odd)
                                 : (lanes8){0} + (uint8_t)(is_odd >> part % 2 * 8);
        totals.parts[part] = (turned.parts[part] & mask) | (totals.parts[part] & ~mask);
    }
    return totals;
}

/* Whether any cell that it wrote was otherwise before. */
INLINE bool step_sheet_as(struct style style, const struct tally *tally, bool odd,
                          struct summed_sheet summed)
{
    const unsigned width = style.width;
    const struct sheet sheet = summed.sheet;
    const struct verdict *verdict = &tally->by_parity[odd];
    const struct box_tally box = {{style.is_box ? tally->spans[0] : (struct span){0},
                                   style.is_box ? tally->spans[1] : (struct span){0}},
                                  {verdict->sums[0].of[0], verdict->sums[1].of[0]}};
    const lanes8 inversion = (lanes8){0} - (uint8_t)verdict->is_inverted;
    const uint8_t last_state = (uint8_t)(tally->states - 1);
    const ptrdiff_t lag = style.is_box ? 1 : tally->lag;
    const ptrdiff_t kept_per_row = (sheet.width + VECTOR_CELLS - 1) / VECTOR_CELLS * width;
    const ptrdiff_t first = summed.first_row - tally->reach;
    lanes8 changes = {0};
    memset(summed.kept, 0, (size_t)(lag * kept_per_row) * sizeof *summed.kept);
    for (ptrdiff_t y = lag > 0 && first < 0 ? first : 0; y < sheet.height; y++) {
        const uint8_t *const *rows = summed.rows + y;
        const uint8_t *const edges[2] = {rows[box.spans[0].row], rows[box.spans[1].row]};
        lanes8 *kept = summed.kept + (lag == 2 && y % 2 ? kept_per_row : 0);
        for (ptrdiff_t x = 0; x < sheet.width; x += VECTOR_CELLS, kept += width) {
            struct totals totals =
                find_totals(style, tally, &box, edges, rows, x, kept, sheet.starts_odd ^ (y & 1));
            if (y < 0)
                continue;
            lanes8 listed[2];
            if (style.is_box) {
                listed[0] = lie_in(width, &totals, box.sums[0]);
                listed[1] = lie_in(width, &totals, box.sums[1]);
            } else {
                judge(width, &totals, tally, verdict, listed);
            }
            const lanes8 lives[2] = {listed[0] ^ inversion, listed[1] ^ inversion};
            lanes8 cells = load_cells(sheet.from + y * sheet.stride + x);
            uint8_t *to = sheet.to + y * sheet.stride + x;
            lanes8 next = style.is_plain ? ((cells & lives[1]) | (~cells & lives[0])) & 1
                                         : age_cells(cells, lives[0], lives[1], last_state);
            changes |= load_cells(to) ^ next;
            store_cells(to, next);
        }
    }
    return any_cell(changes);
}

#endif
