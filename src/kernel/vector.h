/* The widest vector of the instruction set being compiled for, and the operations that vary. */
#ifndef HL_KERNEL_VECTOR_H
#define HL_KERNEL_VECTOR_H

#include "base/inline.h"
#include "kernel/bands.h"

#include <stdbool.h>
#include <string.h>

#if defined(__AVX512F__)
#include <immintrin.h>
#define LANES 8
#define LANES_FROM(n) n, (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
/*
 * Any function of three bits is one instruction, given its truth table. It overwrites `a`, and a
 * copy takes as long as an operation, so `a` should be a value that is not needed again.
 */
#define LOGIC(FUNCTION, a, b, c)                                                                   \
    (vector) _mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c),                   \
                                       FUNCTION(0xF0, 0xCC, 0xAA) & 0xFF)
#else
#if defined(__AVX2__)
#include <immintrin.h>
#define LANES 4
#define LANES_FROM(n) n, (n) + 1, (n) + 2, (n) + 3
#else
#define LANES 2
#define LANES_FROM(n) n, (n) + 1
#endif
#define LOGIC(FUNCTION, a, b, c) FUNCTION(a, b, c)
#endif

#define SELECT(select, if_set, if_clear) ((if_clear) ^ ((select) & ((if_set) ^ (if_clear))))

#define OUT_OF_LINE static __attribute__((noinline, unused))

/* With a sanitizer's checks these loops are too large for the compiler to unroll. */
#ifdef SANITIZED
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 64")
#endif

/* Each lane is 64 cells of one band. */
typedef uint64_t vector __attribute__((vector_size(LANES * 8), may_alias));

enum {
    PARTS = BANDS / LANES, /* Vectors needed to hold a row of every band. */
};

INLINE vector all_lanes(uint64_t word)
{
    return (vector){0} + word;
}

INLINE vector all_cells(bool set)
{
    return all_lanes(-(uint64_t)set);
}

/* Each band takes the row of the band before it; the first takes the last of `before`. */
INLINE vector from_band_above(vector before, vector bands)
{
    return __builtin_shufflevector(before, bands, LANES_FROM(LANES - 1));
}

INLINE vector from_band_below(vector bands, vector after)
{
    return __builtin_shufflevector(bands, after, LANES_FROM(1));
}

/* Each cell takes its west neighbour; the first takes the last of `west`. */
INLINE vector from_west(vector west, vector cells)
{
#ifdef __AVX512VBMI2__
    return (vector)_mm512_shldi_epi64((__m512i)cells, (__m512i)west, 1);
#else
    return (cells + cells) | west >> 63;
#endif
}

INLINE vector from_east(vector cells, vector east)
{
#ifdef __AVX512VBMI2__
    return (vector)_mm512_shrdi_epi64((__m512i)cells, (__m512i)east, 1);
#else
    return cells >> 1 | east << 63;
#endif
}

/* The number of bits set in each lane. */
INLINE vector count_bits(vector bits)
{
#if defined(__AVX512VPOPCNTDQ__)
    return (vector)_mm512_popcnt_epi64((__m512i)bits);
#elif LANES == 4
    const __m256i by_nibble =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i low = _mm256_shuffle_epi8(by_nibble, (__m256i)(bits & 0x0F0F0F0F0F0F0F0F));
    __m256i high = _mm256_shuffle_epi8(by_nibble, (__m256i)(bits >> 4 & 0x0F0F0F0F0F0F0F0F));
    return (vector)_mm256_sad_epu8(low + high, _mm256_setzero_si256());
#else
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F;
    bits += bits >> 8;
    bits += bits >> 16;
    return (bits + (bits >> 32)) & 0xFF;
#endif
}

INLINE uint64_t any_lane(vector lanes)
{
#if LANES == 8
    return (uint64_t)_mm512_reduce_or_epi64((__m512i)lanes);
#else
#if LANES == 4
    lanes |= __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1);
#endif
    return lanes[0] | lanes[1];
#endif
}

INLINE uint64_t sum_of_lanes(vector lanes)
{
#if LANES == 8
    return (uint64_t)_mm512_reduce_add_epi64((__m512i)lanes);
#else
#if LANES == 4
    lanes += __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1);
#endif
    return lanes[0] + lanes[1];
#endif
}

#endif
