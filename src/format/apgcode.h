/* Extended Wechsler text: the part of an apgcode after the underscore. */
#ifndef HL_FORMAT_APGCODE_H
#define HL_FORMAT_APGCODE_H

#include <stddef.h>
#include <stdint.h>

/* The most that wechsler_encode() writes, with the NUL. */
size_t wechsler_max_bytes(size_t width, size_t height);

/*
 * Encode `width` x `height` states, row by row, as they lie: the caller crops them, and chooses the
 * phase and the orientation. Any state but 0 is live. Gives the length.
 */
size_t wechsler_encode(const uint8_t *states, size_t width, size_t height, char *text);

#endif
