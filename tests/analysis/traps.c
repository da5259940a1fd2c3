/* Patterns that grow steadily for a long time, and then do something else. */
#include "analysis/fixture.h"

FATE_SUITE(traps);

/* Robert Wainwright's blinker puffer, and the head of a blinker fuse. */
static const char PUFFER[] = "x=9,y=18\n3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$"
                             "2bo5bo$2b6o!";
static const char FUSE[] = "x=9,y=5\nb2obo2b2o$obob5o$o$obob5o$b2obo2b2o!";

/* `piece` is used up. */
static hl_pattern *with_piece(const hl_pattern *bait, hl_pattern *piece, const char *x,
                              const char *y)
{
    hl_pattern *trap;
    MUST(hl_pattern_copy(bait, &trap));
    MUST(hl_pattern_shift(piece, x, y));
    MUST(hl_pattern_combine(trap, HL_UNION, piece));
    hl_pattern_free(piece);
    return trap;
}

/* The bait's mesh must fail on the trap at every T up to the snap, and the true fate be found. */
static void assert_not_fooled(hl_pattern *bait, hl_pattern *trap, hl_fate fate, long snap)
{
    struct trial trial;
    trial_start(&trial, bait, trap);
    struct mesh *mesh = &trial.certificate.mesh;
    long period = mpz_get_si(trial.certificate.period);
    cr_assert_eq(trial.certificate.kind, CERTIFICATE_MESH);
    for (long time = 256; time < snap; time *= 2) {
        mpz_set_si(trial.certificate.time, time);
        mesh->threshold = (time + 2 * period) / (3 * period) - mesh->slope;
        cr_assert_not(trial_passes(&trial), "T = %ld", time);
    }
    trial_end(&trial);

    hl_analysis *analysis = fixture_analyze(trap);
    cr_assert_eq(analysis->fate, fate, "%s", hl_fate_name(analysis->fate));
    cr_assert_geq(atol(analysis->proof.generation), snap);
    assert_borne_out(trap, analysis);
    hl_analysis_free(analysis);
    hl_pattern_free(trap);
    hl_pattern_free(bait);
}

Test(traps, a_gun_with_a_distant_eater)
{
    hl_pattern *trap = fixture_open(SOURCE_DIR "/tests/growth/gun-with-far-eater.rle", NULL);
    assert_not_fooled(fixture_open("gosper-gun", NULL), trap, HL_FATE_PERIODIC, 3999900);
}

Test(traps, a_puffer_with_a_distant_block)
{
    hl_pattern *puffer = fixture_open(PUFFER, NULL);
    hl_pattern *trap = with_piece(puffer, fixture_open("block", NULL), "-50000", "0");
    assert_not_fooled(puffer, trap, HL_FATE_BOUNDED, 100000);
}

static hl_pattern *gun_and_mirror(const hl_pattern *gun, const char *x)
{
    hl_pattern *mirror = fixture_open("gosper-gun", NULL);
    MUST(hl_pattern_transform(mirror, HL_FLIP_X));
    return with_piece(gun, mirror, x, "0");
}

/* Guns that face away have the mesh that guns far apart seem to have, until their streams meet. */
Test(traps, streams_that_meet_late)
{
    hl_pattern *gun = fixture_open("gosper-gun", NULL);
    assert_not_fooled(gun_and_mirror(gun, "-10"), gun_and_mirror(gun, "200036"), HL_FATE_PERIODIC,
                      399900);
    hl_pattern_free(gun);
}

Test(traps, a_fuse_that_catches_its_puffer)
{
    hl_pattern *puffer = fixture_open(PUFFER, NULL);
    MUST(hl_pattern_advance(puffer, "8000"));
    MUST(hl_pattern_set_generation(puffer, "0"));
    hl_pattern *trap = with_piece(puffer, fixture_open(FUSE, NULL), "8", "8");
    assert_not_fooled(puffer, trap, HL_FATE_LINEAR, 23000);
}

Test(traps, a_death_too_far_off_to_step_to)
{
    hl_pattern *glider = fixture_open("x=3,y=3\nbo$2bo$3o!", NULL);
    hl_pattern *trap = with_piece(glider, fixture_open("block", NULL), "1e9", "1e9");
    hl_analysis *analysis = fixture_analyze(trap);
    cr_assert_eq(analysis->fate, HL_FATE_DIES);
    cr_assert_str_eq(analysis->since, "3999999990");
    hl_analysis_free(analysis);
    hl_pattern_free(trap);
    hl_pattern_free(glider);
}

/* Neither stream ends where they cross, so only a vertex added there makes a mesh. */
Test(traps, streams_that_cross)
{
    hl_pattern *rakes = fixture_open(SOURCE_DIR "/tests/growth/crossing-rakes.rle", NULL);
    hl_analysis *analysis = fixture_analyze(rakes);
    cr_assert_str_eq(analysis->growth, "1/36"); /* Two gliders every 360 generations. */
    cr_assert_eq(analysis->proof.velocities, 5);
    hl_analysis_free(analysis);
    hl_pattern_free(rakes);
}
