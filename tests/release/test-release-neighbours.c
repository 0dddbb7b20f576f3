/* From the bytes of two files that differ by one odd row, to the model. Either a file is refused
 * for one of the three causes that the card names, or every sum moves by at most its sensitivity
 * and every other byte of the template and the model, which holds the card, is the same. */
#include "base/number.h"
#include "methods/list.h"
#include "methods/replay.h"
#include "release/release.h"
#include "release/template.h"
#include "support/intake.h"
#include "support/support.h"
#include "support/table-files.h"

enum {
    PATIENTS = 40
};

static const char *const names[] = {"patient", "spare", "seen",   "age",  "weight",
                                    "creat",   "ward",  "status", "note", NULL};

static const char named_ranges[] = "column,min,max,categories,type,unit,missing\n"
                                   "age,18,110,,,,999\n"
                                   "weight,30,200,,,kg,\n"
                                   "creat,0,2000,,,,\n"
                                   "seen,,,,,,\n"
                                   "ward,,,nord|süd|sud|either,,,\n"
                                   "status,,,alive|died|ill,,,\n";
static const char numbered_ranges[] = "column,min,max,categories\n"
                                      "4,18,110,\n5,30,200,\n6,,,\n7,,,\n8,,,alive|died\n";

/* Options as on the command line. The last has no header. */
static const char *const option_sets[] = {
    "",
    "--id patient --where weight!=",
    "--where age>=40 --where ward=süd|sud|nord",
    "--where seen<2024-01-20 --where status!=died --missing age=55",
    "--group ill:status!=alive --group either:ward=süd|nord",
    "--rename spare=unused --where creat<2 --type note=category",
    "--per-patient patient --order-by seen --visit last",
    "--per-patient patient --outcome-from any:status=died --where weight>0",
    "--per-patient patient --order-by age --outcome-from last:status",
    "--label 8 --where 5!=",
};

/* Cells are parted by "^". */
static const char *const odd_rows[] = {
    "X^^2024-01-05^61^70-75^1.347^nord^alive^",                  /* text among numbers */
    "X^^last spring^old^80^high^nord^died^",                     /* and among dates */
    "X^^2024-01-05^61^80^1.347^s\374d^died^",                    /* another encoding */
    "patient^spare^seen^age^weight^creat^ward^status^note",      /* the header again */
    "Ann Lee^a^b^over ninety^thin^unknown^hospice^HIV^c",        /* a header's look */
    "Total^^^2400^3100^^^^",                                     /* a total's */
    "Source: the ward's own records",                            /* a footnote's */
    "X^^2024-01-05^61^80^1.347^east^4^",                         /* a new code and category */
    "X^^2024-01-05^61^80^1.347^nord^98^",                        /* a code declared missing */
    "X^^2024-01-05^61 y^176 lb^1.347 mg^nord^alive^",            /* units */
    "X^^2024-01-05^61^80^0.5^nord^alive^",                       /* the decimal mark proved */
    "X^^2024-01-05^61^80^1.347^nord^died^\"open",                /* an open quotation mark */
    "X^filled^2024-01-05^61^80^1.347^nord^died^",                /* a cell in a blank column */
    "X^^2024-01-05^61^80^1.347^nord^died^a^b^c",                 /* too many cells */
    "a;b;c;d;e;f;g;h;i;j;k;l\t|^^2024-01-05^61^80^1^nord^died^", /* other separators */
    "^^2024-01-05^61^80^1.347^nord^died^",                       /* no identifier */
    "X^^2024-01-05^1e300^-5^1.347^nord^ill^",                    /* the only one of its class */
};

typedef struct {
    const VeilTestFormat *format;
    VeilTableSettings table;
    VeilCohortSettings roles;
    VeilRanges *ranges;
    VeilReleaseSettings release;
    gboolean has_header;
} Trial;

static void clear_trial(Trial *trial)
{
    veil_settings_clear(veil_table_settings, &trial->table);
    veil_settings_clear(veil_cohort_settings, &trial->roles);
    veil_ranges_unref(trial->ranges);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, clear_trial)

static Trial make_trial(const VeilTestFormat *format, size_t set)
{
    Trial trial = {.format = format, .has_header = set + 1 < G_N_ELEMENTS(option_sets)};
    veil_settings_init(veil_table_settings, &trial.table);
    veil_settings_init(veil_cohort_settings, &trial.roles);
    veil_settings_init(veil_release_settings, &trial.release);
    veil_test_set_options("--label status", &trial.table, &trial.roles);
    veil_test_set_options(option_sets[set], &trial.table, &trial.roles);
    const char *text = trial.has_header ? named_ranges : numbered_ranges;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    trial.ranges = veil_ranges_read_bytes(bytes, "ranges.csv", NULL, NULL);
    const char *method = (const char *[]){"additive", "mlp", "anchor"}[set % 3];
    trial.release.method = veil_method_index(veil_method_find(method));
    trial.release.epsilon = 1;
    trial.release.steps = 2;
    trial.release.hidden = (VeilNumberList){1, {2}};
    return trial;
}

/* Every column is one row away from being guessed otherwise: half the weights are dashes, the mark
 * in every creatinine may part thousands, and one code in three has no label. */
static GPtrArray *make_rows(const Trial *trial, VeilRandom *random)
{
    static const char *const outcomes[] = {"alive", "died", "alive", "died", "3"};
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    const guint visits = trial->table.per_patient != NULL ? 2 : 1;
    for (guint i = 0; i < PATIENTS; i++) {
        const guint draw = (guint)veil_random_below(random, 1000);
        g_autofree char *line = g_strdup_printf(
            "P%u^^2024-01-%02u^%u^%s^1.%03u^%s^%s^", i % (PATIENTS / visits), 1 + draw % 28,
            30 + draw % 50, i % 2 == 0 ? "-" : veil_number_print(70 + draw % 3).text, draw,
            draw % 2 == 0 ? "nord" : "süd", outcomes[i % G_N_ELEMENTS(outcomes)]);
        g_ptr_array_add(rows, g_strsplit(line, "^", -1));
    }
    return rows;
}

static void assert_stated_cause(const GError *error)
{
    static const char *const causes[] = {" text. Name the file’s encoding",
                                         "not in the encoding",
                                         "quotation mark",
                                         "cells, where",
                                         "damaged or incomplete",
                                         "attributes that are declared",
                                         "is not valid XML",
                                         "repeats, first on lines"};
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (strstr(error->message, causes[i]) != NULL)
            return;
    g_error("Rows caused another refusal: %s", error->message);
}

/* All that is made of one file. */
typedef struct {
    VeilIntake *intake; /* NULL if it was refused */
    char *template;
    char *model;
} Outputs;

static void clear_outputs(Outputs *outputs)
{
    g_clear_pointer(&outputs->intake, veil_intake_unref);
    g_free(outputs->template);
    g_free(outputs->model);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outputs, clear_outputs)

/* Each gate numbers its own sums, and a release has two gates. */
static void check_sum(const VeilNoisySum *sum, gpointer data)
{
    VeilNoisySum numbered = *sum;
    numbered.index = ((Replay *)data)->replayed;
    g_assert_nonnull(sum->units);
    before_noise(&numbered, data);
}

static void replay_sum(const VeilNoisySum *sum, gpointer data)
{
    VeilNoisySum numbered = *sum;
    numbered.index = ((Replay *)data)->replayed - 1;
    after_noise(&numbered, data);
}

static Outputs release(const Trial *trial, const GPtrArray *rows, guint64 seed, Replay *replay)
{
    const char *source = trial->format->file_name;
    g_autoptr(GBytes) bytes =
        trial->format->write(&(VeilTestTable){names, rows, trial->has_header}, source);
    const VeilIntakeRequest request = {source, &trial->table, &trial->roles, trial->ranges, TRUE};
    g_autoptr(GError) error = NULL;
    Outputs outputs = {.intake = veil_intake_read_bytes(bytes, &request, NULL, &error)};
    if (outputs.intake == NULL) {
        assert_stated_cause(error);
        return outputs;
    }
    VeilTableSettings confirmed = trial->table;
    confirmed.header = trial->has_header;
    g_autoptr(VeilRanges) template =
        veil_ranges_new_template(bytes, source, &confirmed, &trial->roles, NULL, &error);
    g_assert_no_error(error);
    outputs.template = veil_ranges_to_csv(template);

    replay->replayed = 0;
    g_autoptr(VeilRandom) secret = veil_random_new(seed);
    g_autoptr(VeilReleased) released =
        veil_release_train(outputs.intake->rows, &trial->release, secret,
                           &(VeilNoiseTap){check_sum, replay_sum, replay}, NULL, &error);
    g_assert_no_error(error);
    outputs.model = veil_released_to_text(released);
    return outputs;
}

/* A key is a hash of all that is read of a patient. */
static void assert_keeps_patients(const VeilRows *before, const VeilRows *after)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t row = 0; row < after->count; row++)
        g_hash_table_add(keys, &after->keys[row]);
    for (size_t row = 0; row < before->count; row++)
        g_assert_true(g_hash_table_contains(keys, &before->keys[row]));
    g_assert_cmpuint(after->count, <=, before->count + 1);
}

static guint count_labelled(const VeilRows *rows)
{
    guint count = 0;
    for (size_t row = 0; row < rows->count; row++)
        count += rows->labels[row] != VEIL_NO_LABEL;
    return count;
}

static void try_odd_rows(const Trial *trial, GPtrArray *rows, VeilRandom *random)
{
    const guint64 seed = veil_random_below(random, 1000000);
    g_auto(Replay) replay = new_replay(0, 0);
    g_auto(Outputs) without = release(trial, rows, seed, &replay);
    g_assert_nonnull(without.intake);
    g_assert_cmpuint(count_labelled(without.intake->rows), >=, 5);
    replay.is_replaying = TRUE;
    guint accepted = 0;
    const guint first_place = (guint)veil_random_below(random, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(odd_rows); i++) {
        const guint place = (first_place + i) % 3 * PATIENTS / 2;
        g_ptr_array_insert(rows, (int)place, g_strsplit(odd_rows[i], "^", -1));
        g_auto(Outputs) with = release(trial, rows, seed, &replay);
        g_ptr_array_remove_index(rows, place);
        if (with.intake == NULL)
            continue;
        accepted++;
        assert_keeps_patients(without.intake->rows, with.intake->rows);
        g_assert_cmpuint(replay.replayed, ==, replay.exact->len);
        g_assert_cmpstr(with.template, ==, without.template);
        g_assert_cmpstr(with.model, ==, without.model);
    }
    g_assert_cmpuint(accepted, >=, G_N_ELEMENTS(odd_rows) - 5);
    g_assert_cmpfloat(replay.worst, >, 0);
    g_assert_cmpfloat(replay.worst, <=, 1);
}

static void test_format(gconstpointer data)
{
    const VeilTestFormat *format = data;
    g_autoptr(VeilRandom) random = veil_random_new(g_str_hash(format->file_name));
    for (size_t set = 0; set < G_N_ELEMENTS(option_sets); set++) {
        g_auto(Trial) trial = make_trial(format, set);
        if (!trial.has_header && format->declares_names)
            continue;
        g_test_message("options %zu", set);
        g_autoptr(GPtrArray) rows = make_rows(&trial, random);
        try_odd_rows(&trial, rows, random);
    }
}

/* The mark in 5'10" would close one that an added row opens, and swallow the rows between. */
static void test_stray_quote(void)
{
    g_auto(Trial) trial = make_trial(&veil_test_formats[0], 0);
    g_autoptr(VeilRandom) random = veil_random_new(1);
    g_autoptr(GPtrArray) rows = make_rows(&trial, random);
    g_ptr_array_add(rows, g_strsplit("Y^^2024-01-05^61^80^1^nord^died^5'10\"", "^", -1));
    g_auto(Replay) replay = new_replay(0, 0);
    g_auto(Outputs) outputs = release(&trial, rows, 1, &replay);
    g_assert_null(outputs.intake);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    for (const VeilTestFormat *format = veil_test_formats; format->file_name != NULL; format++) {
        g_autofree char *path = g_strconcat("/release/neighbours/", format->file_name, NULL);
        g_test_add_data_func(path, format, test_format);
    }
    g_test_add_func("/release/neighbours/stray-quote", test_stray_quote);
    return g_test_run();
}
