#include "project/analyses.h"

#include "audit/canary.h"
#include "audit/links.h"
#include "audit/membership.h"
#include "project/project-parts.h"

const VeilAnalysisRow veil_analyses[] = {
    {&veil_trade_off_analysis, "trade-off", veil_project_describe_study},
    {&veil_homophily_analysis, "homophily", veil_project_describe_study},
    {&veil_membership_analysis, "audit", veil_project_describe_membership},
    {&veil_links_analysis, "audit", veil_project_describe_links},
    {&veil_canary_analysis, "audit", veil_project_describe_canary},
    {0},
};
G_STATIC_ASSERT(G_N_ELEMENTS(veil_analyses) <= VEIL_MAX_ANALYSES + 1);
