/*
 * Where a file goes. A regular file is written under a temporary name beside it and then renamed,
 * so that it is always either the old file or the whole new one. Links are followed, and standard
 * output, devices and pipes are written directly.
 */
#ifndef HL_FORMAT_DESTINATION_H
#define HL_FORMAT_DESTINATION_H

#include "base/failure.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum destination_kind {
    DESTINATION_NEW_FILE,
    DESTINATION_OLD_FILE,
    DESTINATION_SPECIAL,
    DESTINATION_STANDARD_OUTPUT,
};

struct destination {
    struct failure *failure;
    enum destination_kind kind;
    struct stat old; /* What is there now. All zero if nothing is. */
    char path[PATH_MAX], temporary[PATH_MAX];
    bool is_named; /* Whether the file has had its temporary name from the start. */
    FILE *file;    /* Unbuffered, unless it is standard output. */
};

/* Find out what `path` is and whether it can be written, changing nothing. */
hl_status destination_find(struct destination *destination, const char *path,
                           struct failure *failure);

/* Open `file`. After a success, call destination_close(). */
hl_status destination_open(struct destination *destination);

/* Keep what was written if `status` is HL_OK, and otherwise discard it and give `status`. */
hl_status destination_close(struct destination *destination, hl_status status, bool durable);

/* What a message calls `path`. */
const char *destination_name(const char *path);

#endif
