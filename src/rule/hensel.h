/* Hensel's letters, which name the arrangements of n neighbours up to rotation and reflection. */
#ifndef HL_RULE_HENSEL_H
#define HL_RULE_HENSEL_H

/* In a set of letters, bit i stands for HENSEL_LETTERS[i]. */
#define HENSEL_LETTERS "aceijknqrtwyz"

enum {
    HENSEL_LETTER_COUNT = sizeof HENSEL_LETTERS - 1,
    /* The one member of the set for 0 or 8 neighbours, which take no letter. */
    HENSEL_UNLETTERED = 1 << HENSEL_LETTER_COUNT,
};

/* The set of all arrangements of `count` neighbours. */
unsigned hensel_all(unsigned count);

/* The set that holds just the arrangement of the neighbours in `cells`. */
unsigned hensel_classify(unsigned cells);

#endif
