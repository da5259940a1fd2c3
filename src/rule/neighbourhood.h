/* A 3 x 3 neighbourhood as nine bits, which index a rule's table. */
#ifndef HL_RULE_NEIGHBOURHOOD_H
#define HL_RULE_NEIGHBOURHOOD_H

/* The number of each cell's bit. */
enum compass {
    CELL_SE,
    CELL_S,
    CELL_SW,
    CELL_E,
    CELL_CENTRE,
    CELL_W,
    CELL_NE,
    CELL_N,
    CELL_NW,
    CELL_COUNT,
};

/* Sets of cells. Each octal digit is a row. */
enum {
    CENTRE_BIT = 0020,
    NEIGHBOURS_MOORE = 0757,
    NEIGHBOURS_HEXAGONAL = 0653,
    NEIGHBOURS_VON_NEUMANN = 0252,
};

static inline unsigned cells_count(unsigned cells)
{
    return (unsigned)__builtin_popcount(cells);
}

/* Left for right. */
static inline unsigned cells_mirror_x(unsigned cells)
{
    return (cells & 0444) >> 2 | (cells & 0222) | (cells & 0111) << 2;
}

/* Top for bottom. */
static inline unsigned cells_mirror_y(unsigned cells)
{
    return (cells & 0700) >> 6 | (cells & 0070) | (cells & 0007) << 6;
}

/* North-east for south-west. */
static inline unsigned cells_transpose(unsigned cells)
{
    return (cells & 0421) | (cells & 0210) >> 2 | (cells & 0042) << 2 | (cells & 0100) >> 4 |
           (cells & 0004) << 4;
}

#endif
