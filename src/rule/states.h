/* The circuits of the families with more than two states. */
#ifndef HL_RULE_STATES_H
#define HL_RULE_STATES_H

#include "rule/circuit.h"

/* Each takes a circuit with the rule's inputs, and gives it an output for each plane. */
void states_build_generations(struct circuit *circuit, const struct rule *rule);
void states_build_history(struct circuit *circuit, const struct rule *rule);
void states_build_super(struct circuit *circuit, const struct rule *rule);

#endif
