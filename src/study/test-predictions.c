#include "study/test-predictions.h"

#include "base/error.h"
#include "base/i18n.h"
#include "learn/activation.h"
#include "study/plan.h"

#include <math.h>

/* With fewer, the luck of the privacy noise could not be told from a real difference. */
enum {
    LEAST_KEPT_REPEATS = 5
};

/* The starts, the patients, each point's kept repeats, and the steps of those repeats alone. */
#define PACKED_TYPE "(auauataq)"

static void clear_test_predictions(VeilTestPredictions *test_predictions)
{
    g_free(test_predictions->patients);
    g_free(test_predictions->steps);
}

VEIL_DEFINE_SHARED(VeilTestPredictions, veil_test_predictions, clear_test_predictions)

guint32 veil_test_predictions_get_room(const VeilStudy *study)
{
    const size_t row_bytes = sizeof(guint16) * study->point_count * study->cohort->class_count;
    return (guint32)MIN(VEIL_MAX_KEPT_ROWS, VEIL_MAX_KEPT_BYTES / MAX(row_bytes, 1));
}

static void allocate_steps(VeilTestPredictions *test_predictions, const VeilStudy *study)
{
    test_predictions->class_count = study->cohort->class_count;
    test_predictions->steps =
        g_new0(guint16, 1 + (size_t)test_predictions->starts[test_predictions->repeats] *
                                study->point_count * test_predictions->class_count);
}

/* The position among `all` of item `index`, when `kept` items are spread evenly over them. */
static size_t spread_evenly(size_t index, size_t kept, size_t all)
{
    return index * all / kept;
}

VeilTestPredictions *veil_test_predictions_new(const VeilStudy *study, guint32 room, VeilJob *job,
                                               GError **error)
{
    g_autoptr(VeilTestPredictions) test_predictions = g_atomic_rc_box_new0(VeilTestPredictions);
    const guint fitting =
        CLAMP(room / MAX(study->test_count, 1), LEAST_KEPT_REPEATS, VEIL_MAX_KEPT_REPEATS);
    test_predictions->repeats = MIN(fitting, study->settings.repeats);
    for (guint repeat = 0; repeat < test_predictions->repeats; repeat++) {
        if (!veil_job_check(job, error))
            return NULL;
        g_auto(VeilSplit) split =
            veil_study_make_split(study->cohort, study->settings.seed, repeat);
        const guint32 start = test_predictions->starts[repeat];
        const guint32 kept = MIN(split.test.count, room / test_predictions->repeats);
        test_predictions->starts[repeat + 1] = start + kept;
        test_predictions->patients = g_renew(guint32, test_predictions->patients, start + kept + 1);
        for (guint32 i = 0; i < kept; i++)
            test_predictions->patients[start + i] =
                split.test.patients[spread_evenly(i, kept, split.test.count)];
    }
    allocate_steps(test_predictions, study);
    return g_steal_pointer(&test_predictions);
}

/* Rounding must not make a tie, which would go to the earlier class. */
static void keep_likeliest_ahead(const float *logits, guint32 class_count, guint16 *steps)
{
    const guint32 likeliest = veil_decide((VeilDecision){0, NAN}, logits, class_count);
    for (guint32 i = 0; i < likeliest; i++)
        if (steps[i] >= steps[likeliest] && steps[likeliest] > 0)
            steps[i] = steps[likeliest] - 1;
}

void veil_test_predictions_put(VeilTestPredictions *test_predictions, guint point, guint repeat,
                               VeilMatrix logits)
{
    if (repeat >= test_predictions->repeats)
        return;
    const guint32 start = test_predictions->starts[repeat];
    const guint32 kept = test_predictions->starts[repeat + 1] - start;
    g_auto(VeilMatrix) shares = veil_matrix_new(1, logits.columns);
    for (guint32 i = 0; i < kept; i++) {
        const VeilMatrix row = veil_matrix_view(logits, spread_evenly(i, kept, logits.rows), 1);
        veil_softmax(row, shares);
        guint16 *steps = veil_test_predictions_at(test_predictions, point, start + i);
        /* fmax() also turns the NaN of a model that diverged into 0. */
        for (size_t j = 0; j < logits.columns; j++)
            steps[j] = (guint16)(fmax(shares.cells[j], 0) * VEIL_PROBABILITY_STEPS);
        keep_likeliest_ahead(row.cells, test_predictions->class_count, steps);
    }
}

/* ---- As bytes ---- */

static size_t count_steps(const VeilTestPredictions *test_predictions, guint64 kept_repeats,
                          guint repeat)
{
    const size_t rows = test_predictions->starts[repeat + 1] - test_predictions->starts[repeat];
    return kept_repeats >> repeat & 1 ? rows * test_predictions->class_count : 0;
}

/* Between this machine's byte order and the file's, which is little-endian. */
static GVariant *order_bytes(GVariant *packed)
{
    return G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_variant_ref(packed) : g_variant_byteswap(packed);
}

GBytes *veil_study_pack_predictions(const VeilStudy *study)
{
    const VeilTestPredictions *test_predictions = study->test_predictions;
    if (test_predictions == NULL)
        return NULL;
    g_autofree guint64 *masks = g_new(guint64, study->point_count);
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(guint16));
    for (guint point = 0; point < study->point_count; point++) {
        masks[point] = study->points[point].kept_repeats;
        for (guint repeat = 0; repeat < test_predictions->repeats; repeat++)
            g_array_append_vals(
                steps,
                veil_test_predictions_at(test_predictions, point, test_predictions->starts[repeat]),
                (guint)count_steps(test_predictions, masks[point], repeat));
    }
    GVariant *parts[] = {
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, test_predictions->starts,
                                  test_predictions->repeats + 1, sizeof(guint32)),
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, test_predictions->patients,
                                  test_predictions->starts[test_predictions->repeats],
                                  sizeof(guint32)),
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, masks, study->point_count, sizeof *masks),
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT16, steps->data, steps->len, sizeof(guint16)),
    };
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_tuple(parts, G_N_ELEMENTS(parts)));
    g_autoptr(GVariant) ordered = order_bytes(packed);
    return g_variant_get_data_as_bytes(ordered);
}

static gboolean unpack_rows(VeilTestPredictions *test_predictions, const VeilStudy *study,
                            GVariant *packed)
{
    g_autoptr(GVariant) start_part = g_variant_get_child_value(packed, 0);
    g_autoptr(GVariant) patient_part = g_variant_get_child_value(packed, 1);
    gsize start_count = 0;
    gsize rows = 0;
    const guint32 *starts = g_variant_get_fixed_array(start_part, &start_count, sizeof *starts);
    const guint32 *patients = g_variant_get_fixed_array(patient_part, &rows, sizeof *patients);
    if (start_count < 2 || start_count > G_N_ELEMENTS(test_predictions->starts) || starts[0] != 0 ||
        starts[start_count - 1] != rows || rows > veil_test_predictions_get_room(study))
        return FALSE;
    for (gsize i = 1; i < start_count; i++)
        if (starts[i] < starts[i - 1])
            return FALSE;
    for (gsize i = 0; i < rows; i++)
        if (patients[i] >= study->cohort->patient_count ||
            study->cohort->labels[patients[i]] == VEIL_NO_LABEL)
            return FALSE;
    test_predictions->repeats = (guint)start_count - 1;
    memcpy(test_predictions->starts, starts, start_count * sizeof *starts);
    test_predictions->patients = g_memdup2(patients, rows * sizeof *patients);
    allocate_steps(test_predictions, study);
    return TRUE;
}

static gboolean unpack_steps(VeilTestPredictions *test_predictions, VeilStudy *study,
                             GVariant *packed)
{
    g_autoptr(GVariant) mask_part = g_variant_get_child_value(packed, 2);
    g_autoptr(GVariant) step_part = g_variant_get_child_value(packed, 3);
    gsize mask_count = 0;
    gsize left = 0;
    const guint64 *masks = g_variant_get_fixed_array(mask_part, &mask_count, sizeof *masks);
    const guint16 *steps = g_variant_get_fixed_array(step_part, &left, sizeof *steps);
    if (mask_count != study->point_count)
        return FALSE;
    for (guint point = 0; point < study->point_count; point++) {
        for (guint repeat = 0; repeat < test_predictions->repeats; repeat++) {
            const size_t count = count_steps(test_predictions, masks[point], repeat);
            if (count > left)
                return FALSE;
            if (count == 0)
                continue;
            memcpy(
                veil_test_predictions_at(test_predictions, point, test_predictions->starts[repeat]),
                steps, count * sizeof *steps);
            steps += count;
            left -= count;
        }
    }
    guint64 possible = 0;
    for (guint repeat = 0; repeat < test_predictions->repeats; repeat++)
        possible = possible << 1 | 1;
    for (guint point = 0; point < study->point_count && left == 0; point++)
        study->points[point].kept_repeats = masks[point] & possible;
    return left == 0;
}

gboolean veil_study_unpack_predictions(VeilStudy *study, GBytes *bytes, GError **error)
{
    g_return_val_if_fail(study->test_predictions == NULL, FALSE);
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PACKED_TYPE), bytes, FALSE));
    g_autoptr(GVariant) packed = order_bytes(stored);
    g_autoptr(VeilTestPredictions) test_predictions = g_atomic_rc_box_new0(VeilTestPredictions);
    if (!unpack_rows(test_predictions, study, packed) ||
        !unpack_steps(test_predictions, study, packed))
        return veil_fail(error, VEIL_ERROR_INPUT, _("A study’s predictions are damaged."));
    study->test_predictions = g_steal_pointer(&test_predictions);
    return TRUE;
}
