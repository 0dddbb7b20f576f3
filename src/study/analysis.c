#include "study/analysis.h"

gpointer veil_result_new(const VeilAnalysis *analysis)
{
    VeilResult *result = g_atomic_rc_box_alloc0(analysis->result_size);
    result->analysis = analysis;
    return result;
}

gpointer veil_result_ref(gconstpointer result)
{
    return result != NULL ? g_atomic_rc_box_acquire((gpointer)result) : NULL;
}

static void clear_result(gpointer data)
{
    VeilResult *result = data;
    result->analysis->clear(result);
    veil_cohort_unref(result->cohort);
}

void veil_result_unref(gpointer result)
{
    if (result != NULL)
        g_atomic_rc_box_release_full(result, clear_result);
}

guint veil_result_get_headline(const VeilResult *result)
{
    return result != NULL ? result->analysis->get_headline(result) : VEIL_UNSET;
}

const VeilStudyPoint *veil_result_get_point(const VeilResult *result, guint index)
{
    return result != NULL && index < result->point_count
               ? result->analysis->get_point(result, index)
               : NULL;
}
