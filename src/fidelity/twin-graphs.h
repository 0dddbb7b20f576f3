/* The population graphs of real patients and of a stand-in, built the same way from the patients
 * who have an outcome. They are not private. */
#pragma once

#include "cohort/cohort.h"
#include "fidelity/fidelity.h"
#include "graph/homophily.h"
#include "graph/layout.h"

enum {
    VEIL_MOST_MEASURED_PATIENTS = 2000, /* in a graph whose homophily is measured */
    VEIL_MOST_DRAWN_PATIENTS = 800,
};

/* Immutable and counted by reference. */
typedef struct {
    guint k;

    /* Homophily grows with a graph's size, so both graphs have `measured` patients. */
    guint32 measured;
    double homophily[VEIL_TWIN_COUNT];
    double by_chance; /* among the real patients */
    VeilHomophilyByK *by_k[VEIL_TWIN_COUNT];

    /* For the pictures. The real one is the same for every stand-in of the same rows and seed. */
    VeilCohort *drawn[VEIL_TWIN_COUNT];
    gboolean is_sample; /* some real patients with an outcome are not drawn */
} VeilTwinGraphs;

/* The rows of both tables are in random order. Refuses a table with under three outcomes. */
VeilTwinGraphs *veil_twin_graphs_new(const VeilAligned tables[VEIL_TWIN_COUNT], guint k,
                                     VeilJob *job, GError **error);
VEIL_DECLARE_SHARED(VeilTwinGraphs, veil_twin_graphs)

/* As veil_lay_out(): the real graph if `real` is NULL, and otherwise the stand-in's. Each made-up
 * patient starts at the place of the most similar real one, so that the pictures lie the same way
 * round, and then settles by the stand-in's links alone. */
VeilPositions *veil_twin_graphs_lay_out(const VeilTwinGraphs *graphs, const VeilPositions *real,
                                        double least_seconds, VeilJob *job, GError **error);
