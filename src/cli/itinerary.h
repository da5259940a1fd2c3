/*
 * Where a run ends and which generations it reports, fixed from where it first began.
 *
 * The library counts a series from wherever the pattern is. A run that pauses for a checkpoint, or
 * resumes from one, is therefore cut into legs that keep to the original generations.
 */
#ifndef HL_CLI_ITINERARY_H
#define HL_CLI_ITINERARY_H

#include <gmp.h>
#include <hashlife.h>

struct itinerary {
    hl_schedule schedule;
    mpz_t origin, end;
    mpz_t every; /* 0 if the schedule has none. */
    mpz_t position;
    char *end_text;
    char *leg_end_text;
};

/* All numbers are plain decimals, and those of `schedule` must outlive the itinerary. */
void itinerary_init(struct itinerary *itinerary, const hl_schedule *schedule, const char *origin);
void itinerary_free(struct itinerary *itinerary);

/* Say where the pattern now is. */
void itinerary_move_to(struct itinerary *itinerary, const char *generation);

/* Below, at or above 0, as the position is before, at or past the end. */
int itinerary_compare_end(const struct itinerary *itinerary);

/* Whether the state at the position is one to report. */
bool itinerary_is_sample(const struct itinerary *itinerary);

/* A schedule onwards from the position that visits only states to report. Lasts until the next. */
hl_schedule itinerary_next_leg(struct itinerary *itinerary);

/* The share of the whole run that is done when `leg_share` of the latest leg is. */
double itinerary_share_done(const struct itinerary *itinerary, double leg_share);

#endif
