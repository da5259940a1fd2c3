/* What the machine, and any control group that the process is in, lets it use. */
#ifndef HL_BASE_MACHINE_H
#define HL_BASE_MACHINE_H

#include <stddef.h>

size_t machine_memory_bytes(void);
unsigned machine_cores(void);

#endif
