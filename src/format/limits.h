/* The limits on files that docs/formats.md states, besides those of numbers and of the tree. */
#ifndef HL_FORMAT_LIMITS_H
#define HL_FORMAT_LIMITS_H

#include <stdint.h>

/* Of the text of a file that is written or inflated. */
#define MAX_FILE_BYTES (UINT64_C(16) << 30)
#define MAX_FILE_TEXT "16 GiB"

/* Of a count, width, height or cell's coordinate, in every format but macrocell. */
#define MAX_EXTENT INT64_C(1000000000000000000)
#define MAX_EXTENT_TEXT "10^18"

enum {
    /* Beyond the free bytes, gzip data may not expand by more than this factor. */
    MAX_EXPANSION = 200,
    FREE_EXPANSION_BYTES = 256 << 20,

    MAX_COMMENT_BYTES = 4 << 20,
};

#endif
