/* The files under patterns/, which tools/embed-patterns turns into C at build time. */
#ifndef HL_FORMAT_BUILTINS_H
#define HL_FORMAT_BUILTINS_H

struct builtin {
    const char *name;
    const char *text; /* RLE. */
};

/* Ended by a NULL name. */
extern const struct builtin builtins[];

#endif
