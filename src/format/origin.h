/* What a pattern remembers of the file that it came from. */
#ifndef HL_FORMAT_ORIGIN_H
#define HL_FORMAT_ORIGIN_H

#include <stdbool.h>
#include <sys/types.h>

/* All zero if the pattern was not read. */
struct origin {
    const char *format; /* A static name. */
    bool timeline;      /* The file has frames that the pattern does not. */
    dev_t device;
    ino_t inode;
};

#endif
