/* From a certificate that the checker has accepted to what it proves. All of this is exact. */
#ifndef HL_ANALYSIS_FATE_H
#define HL_ANALYSIS_FATE_H

#include "analysis/certificate.h"
#include "analysis/timeline.h"

/* The members mean what they do in hl_analysis, but `since` is a time on the timeline. */
struct fate {
    hl_fate kind;
    mpz_t since;
    bool since_is_bound;
    mpz_t population, period, displacement[2];
    mpq_t growth;
    mpz_t polynomial[3];
};

void fate_init(struct fate *fate);
void fate_destroy(struct fate *fate);

/*
 * A limit that is met while `since` is being narrowed only sets `since_is_bound`. After any failure
 * `kind` is HL_FATE_UNKNOWN. May collect.
 */
hl_status fate_derive(struct timeline *timeline, const struct certificate *certificate,
                      struct fate *fate);

/* Whether `status` means that time, memory or range ran out, and not that the owner said to stop.
 */
static inline bool is_limit(const struct timeline *timeline, hl_status status)
{
    return status == HL_ERR_MEMORY || status == HL_ERR_TOO_LARGE ||
           (status == HL_ERR_CANCELLED && !timeline->control->asked_to_stop);
}

#endif
