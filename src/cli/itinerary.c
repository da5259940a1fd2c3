#include "cli/itinerary.h"

#include <stdlib.h>

void itinerary_init(struct itinerary *itinerary, const hl_schedule *schedule, const char *origin)
{
    itinerary->schedule = *schedule;
    mpz_init_set_str(itinerary->origin, origin, 10);
    mpz_init_set(itinerary->position, itinerary->origin);
    mpz_init_set_str(itinerary->every, schedule->every ? schedule->every : "0", 10);
    mpz_init_set_str(itinerary->end, schedule->to ? schedule->to : schedule->generations, 10);
    if (!schedule->to)
        mpz_add(itinerary->end, itinerary->end, itinerary->origin);
    itinerary->end_text = mpz_get_str(NULL, 10, itinerary->end);
    itinerary->leg_end_text = NULL;
}

void itinerary_free(struct itinerary *itinerary)
{
    mpz_clears(itinerary->origin, itinerary->end, itinerary->every, itinerary->position, NULL);
    free(itinerary->end_text);
    free(itinerary->leg_end_text);
}

void itinerary_move_to(struct itinerary *itinerary, const char *generation)
{
    mpz_set_str(itinerary->position, generation, 10);
}

int itinerary_compare_end(const struct itinerary *itinerary)
{
    return mpz_cmp(itinerary->position, itinerary->end);
}

/* The first generation to report that is at least `distance` past the position. */
static void find_sample(const struct itinerary *itinerary, unsigned distance, mpz_t sample)
{
    mpz_sub(sample, itinerary->position, itinerary->origin);
    mpz_add_ui(sample, sample, distance);
    if (itinerary->schedule.every) {
        mpz_cdiv_q(sample, sample, itinerary->every);
        mpz_mul(sample, sample, itinerary->every);
    } else if (!itinerary->schedule.doubling) {
        mpz_sub(sample, itinerary->end, itinerary->origin);
    } else if (mpz_popcount(sample) > 1) {
        mpz_ui_pow_ui(sample, 2, mpz_sizeinbase(sample, 2));
    }
    mpz_add(sample, sample, itinerary->origin);
    if (mpz_cmp(sample, itinerary->end) > 0)
        mpz_set(sample, itinerary->end);
}

bool itinerary_is_sample(const struct itinerary *itinerary)
{
    mpz_t sample;
    mpz_init(sample);
    find_sample(itinerary, 0, sample);
    bool is_sample = mpz_cmp(sample, itinerary->position) == 0;
    mpz_clear(sample);
    return is_sample;
}

hl_schedule itinerary_next_leg(struct itinerary *itinerary)
{
    hl_schedule leg = {0};
    mpz_t leg_end;
    mpz_init_set(leg_end, itinerary->end);
    if (mpz_cmp(itinerary->position, itinerary->origin) == 0)
        leg = itinerary->schedule;
    else if (itinerary->schedule.every && itinerary_is_sample(itinerary))
        leg.every = itinerary->schedule.every;
    else
        find_sample(itinerary, 1, leg_end);

    free(itinerary->leg_end_text);
    itinerary->leg_end_text = mpz_get_str(NULL, 10, leg_end);
    mpz_clear(leg_end);
    if (!leg.generations)
        leg.to = itinerary->leg_end_text;
    return leg;
}

static double share_at(const struct itinerary *itinerary, const mpz_t generation)
{
    mpq_t share;
    mpq_init(share);
    mpz_sub(mpq_numref(share), generation, itinerary->origin);
    mpz_sub(mpq_denref(share), itinerary->end, itinerary->origin);
    double value = mpz_sgn(mpq_denref(share)) > 0 ? mpq_get_d(share) : 1;
    mpq_clear(share);
    return value;
}

double itinerary_share_done(const struct itinerary *itinerary, double leg_share)
{
    mpz_t leg_end;
    mpz_init_set_str(leg_end, itinerary->leg_end_text, 10);
    double before = share_at(itinerary, itinerary->position);
    double after = share_at(itinerary, leg_end);
    mpz_clear(leg_end);
    return before + leg_share * (after - before);
}
