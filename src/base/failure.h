/* The message that goes with a status. */
#ifndef HL_BASE_FAILURE_H
#define HL_BASE_FAILURE_H

#include <hashlife.h>

struct failure {
    char message[1024];
};

/* Set the message, printf-style. The arguments may include the old message. */
__attribute__((format(printf, 2, 3))) void failure_describe(struct failure *failure,
                                                            const char *format, ...);

/* Set the message and give `status`. A macro, so that static analysis sees the status. */
#define FAIL(failure, status, ...) (failure_describe(failure, __VA_ARGS__), (hl_status)(status))

/* For a failed malloc() of something small, outside the budget. */
#define FAIL_NO_MEMORY(failure) FAIL(failure, HL_ERR_MEMORY, "out of memory")

/* Return at once unless `call` gives HL_OK. Only for functions with nothing to release. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        hl_status tried = (call);                                                                  \
        if (tried != HL_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

#endif
