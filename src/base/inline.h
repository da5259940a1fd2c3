#ifndef HL_BASE_INLINE_H
#define HL_BASE_INLINE_H

/* For a function that constant arguments are to specialise. */
#define INLINE static inline __attribute__((always_inline))

#endif
