/* The program's own memory. Where the library would return a status, the program says so and ends.
 */
#ifndef HL_CLI_ALLOCATOR_H
#define HL_CLI_ALLOCATOR_H

#include <stdarg.h>

/* Call before any allocation. Makes jemalloc and GMP end with a message instead of a crash. */
void allocator_init(void);

/* Return the result of an allocation, which must have succeeded. */
void *allocated(void *pointer) __attribute__((returns_nonnull));

/* printf() to a string, which the caller releases with free(). */
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *vformat_text(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

#endif
