/*
 * The search for a mesh, from one late state. Seen from afar, with each cell at its place divided
 * by the time, a pattern that has a mesh is made of points, straight streams and filled polygons.
 * vertices.c finds their corners and the period, and edges.c finds the streams and the borders.
 *
 * All of it is guesswork, for the checker to judge. Every function with a status may collect.
 */
#ifndef HL_ANALYSIS_SURVEY_H
#define HL_ANALYSIS_SURVEY_H

#include "analysis/certificate.h"
#include "analysis/timeline.h"

enum {
    MAX_VELOCITIES = MAX_VERTICES - SQUARE_CORNERS,
};

/* (x, y) / denominator, in lowest terms. */
struct velocity {
    int64_t x, y, denominator;
};

struct survey {
    struct timeline *timeline;
    int64_t time;
    bool abandoned; /* The pattern has no mesh that can be seen at this time. */

    int64_t period; /* The least that suits all of the velocities. */
    double blur;    /* About how many cells a corner's parts stray from it. */
    size_t count;
    struct velocity velocities[MAX_VELOCITIES];
    struct cells layers[MAX_VELOCITIES + 1]; /* Scratch. */
    struct cells window;
};

/* Guess a mesh and its period from the state at `time`. `threshold` and T are left to be chosen. */
hl_status guess_mesh(struct timeline *timeline, int64_t time, struct certificate *certificate,
                     bool *found);

/* ---- vertices.c ---- */

/* Find the velocities of all corners, and the period. */
hl_status find_vertices(struct survey *survey);

/* Add a velocity if it is new, and lengthen the period until all that is around it recurs. */
hl_status add_vertex(struct survey *survey, struct velocity velocity);

/* Put in `window` what `cells` has within `radius` of `centre`. */
hl_status open_window(struct survey *survey, const struct cells *cells, struct point centre,
                      int64_t radius);

static inline struct point displacement_of(struct velocity velocity, int64_t period)
{
    int64_t cycles = period / velocity.denominator;
    return (struct point){velocity.x * cycles, velocity.y * cycles};
}

static inline wide greatest_divisor(wide a, wide b)
{
    return b != 0 ? greatest_divisor(b, a % b) : a < 0 ? -a : a;
}

/* ---- triangulation.c ---- */

/* Which vertices of a mesh are joined. Symmetric. */
struct edges {
    bool joined[MAX_VERTICES][MAX_VERTICES];
};

/* Whether the segment between two vertices passes through a third. */
bool passes_vertex(const struct mesh *mesh, size_t from, size_t to);

/* Whether two segments meet at one point, inside both. */
bool segments_cross(struct point a, struct point b, struct point c, struct point d);

/* Add edges, shortest first, to some that do not cross. Then fill in the triangles and `slope`. */
void triangulate(struct mesh *mesh, struct edges *edges, int64_t period);

#endif
