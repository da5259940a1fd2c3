#include "cli/allocator.h"

#include "cli/messages.h"

#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* jemalloc reads this. Freed pages go back at once, since --memory bounds the whole process. */
__attribute__((visibility("default"))) const char *malloc_conf =
    "narenas:1,dirty_decay_ms:0,muzzy_decay_ms:0";

void *allocated(void *pointer)
{
    if (pointer)
        return pointer;
    fflush(stdout);
    fputs("hashlife: out of memory\n", stderr);
    _exit(EXIT_STOPPED);
}

static void *allocate_digits(size_t bytes)
{
    return allocated(malloc(bytes));
}

static void *reallocate_digits(void *digits, size_t old_bytes, size_t new_bytes)
{
    (void)old_bytes;
    return allocated(realloc(digits, new_bytes));
}

void allocator_init(void)
{
    mp_set_memory_functions(allocate_digits, reallocate_digits, NULL);
}

char *vformat_text(const char *format, va_list arguments)
{
    char *text;
    return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    return text;
}
