/* The circuit for a two-state table. */
#ifndef HL_RULE_TABLE_H
#define HL_RULE_TABLE_H

#include "rule/circuit.h"

/* Add gates for `table`, and give its signal. `live` tells which cells are, by enum compass. */
signal_id table_build(struct circuit *circuit, const signal_id live[CELL_COUNT],
                      const bool table[RULE_NEIGHBOURHOODS], unsigned neighbours);

#endif
