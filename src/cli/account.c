/* graphveil-cli account: the epsilon that some noise buys, or the noise that an epsilon needs. */
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "privacy/accountant.h"
#include "privacy/renyi.h"

#include <math.h>

#define MAX_COUNT 1e9

enum {
    SHOWN_DIGITS = 5,
    TYPED_DIGITS = 15
};

typedef struct {
    double noise;
    double epsilon;
    double delta;
    guint steps;
    double sampling;
    guint gaussians;
    guint population;
    guint batch;
    guint terms;
} Options;

typedef struct {
    double noise;
    double epsilon;
    double epsilon_rdp;
} Answer;

static const VeilSetting settings[] = {
    {.name = "noise",
     .type = VEIL_SETTING_NUMBER,
     .offset = offsetof(Options, noise),
     .max = 1e15,
     .placeholder = "Z",
     .help = N_("Find the epsilon of this noise (standard deviation over sensitivity)")},
    {.name = "epsilon",
     .type = VEIL_SETTING_NUMBER,
     .offset = offsetof(Options, epsilon),
     .max = 1e6,
     .flags = VEIL_SETTING_ABOVE_MIN | VEIL_SETTING_INFINITE,
     .placeholder = "E",
     .help = N_("Find the least noise that meets this epsilon")},
    {.name = "delta",
     .type = VEIL_SETTING_NUMBER,
     .offset = offsetof(Options, delta),
     .fallback = "1e-5",
     .max = 1,
     .flags = VEIL_SETTING_ABOVE_MIN | VEIL_SETTING_BELOW_MAX,
     .placeholder = "D",
     .help = N_("The chance that epsilon leaves unaccounted for")},
    {.name = "steps",
     .type = VEIL_SETTING_COUNT,
     .offset = offsetof(Options, steps),
     .max = MAX_COUNT,
     .placeholder = "T",
     .help = N_("Noisy training steps")},
    {.name = "sampling",
     .type = VEIL_SETTING_NUMBER,
     .offset = offsetof(Options, sampling),
     .max = 1,
     .placeholder = "Q",
     .help = N_("The chance that a row joins a step’s batch (default: 1)")},
    {.name = "gaussians",
     .type = VEIL_SETTING_COUNT,
     .offset = offsetof(Options, gaussians),
     .max = MAX_COUNT,
     .placeholder = "K",
     .help = N_("Further releases with the same noise and no sampling")},
    {.name = "population",
     .type = VEIL_SETTING_COUNT,
     .offset = offsetof(Options, population),
     .min = 1,
     .max = MAX_COUNT,
     .placeholder = "N",
     .help = N_("DP-GCN: the number of training examples")},
    {.name = "batch",
     .type = VEIL_SETTING_COUNT,
     .offset = offsetof(Options, batch),
     .min = 1,
     .max = MAX_COUNT,
     .placeholder = "B",
     .help = N_("DP-GCN: the examples drawn for each step")},
    {.name = "terms",
     .type = VEIL_SETTING_COUNT,
     .offset = offsetof(Options, terms),
     .min = 1,
     .max = MAX_COUNT,
     .placeholder = "M",
     .help = N_("DP-GCN: the most examples that one node occurs in")},
    {0},
};

static int count_gcn_options(const Options *options)
{
    return (options->population != VEIL_UNSET) + (options->batch != VEIL_UNSET) +
           (options->terms != VEIL_UNSET);
}

/* NULL if the options fit together. */
static const char *find_misuse(const Options *options)
{
    const int gcn_options = count_gcn_options(options);
    if (isnan(options->noise) && isnan(options->epsilon))
        return _("Give --noise to find its epsilon, or --epsilon to find the noise that it needs.");
    if (!isnan(options->noise) && !isnan(options->epsilon))
        return _("Give --noise or --epsilon, not both: each is worked out from the other.");
    if (gcn_options > 0 && !isnan(options->sampling))
        return _("--sampling cannot be combined with --population, --batch or --terms: they "
                 "describe different ways of drawing a batch.");
    if (gcn_options > 0 && gcn_options < 3)
        return _("The bound for DP-GCN needs all of --population, --batch and --terms.");
    if (options->steps == VEIL_UNSET &&
        (options->gaussians == VEIL_UNSET || gcn_options > 0 || !isnan(options->sampling)))
        return _("Give the number of noisy steps with --steps.");
    return NULL;
}

static VeilMechanism describe_mechanism(const Options *options)
{
    const guint steps = options->steps != VEIL_UNSET ? options->steps : 0;
    const double gaussians = options->gaussians != VEIL_UNSET ? options->gaussians : 0;
    if (count_gcn_options(options) == 0)
        return (VeilMechanism){.poisson_steps = steps,
                               .sampling_rate = isnan(options->sampling) ? 1 : options->sampling,
                               .gaussians = gaussians};
    return (VeilMechanism){.gaussians = gaussians,
                           .bounded_steps = steps,
                           .population = options->population,
                           .batch = options->batch,
                           .terms = options->terms};
}

static void add_row(VeilTextTable *table, const char *name, VeilNumberText value, const char *note)
{
    veil_text_table_add(table, name);
    veil_text_table_add(table, value.text);
    veil_text_table_add(table, note);
}

static void append_figures(GString *text, const Options *options, const Answer *answer)
{
    g_autoptr(VeilTextTable) table = veil_text_table_new("lll");
    add_row(table, _("Epsilon"), veil_number_show_upward(answer->epsilon, SHOWN_DIGITS),
            _("the privacy loss, rounded upward; smaller is more private"));
    add_row(table, _("Delta"), veil_number_show(options->delta, TYPED_DIGITS),
            _("the chance that epsilon leaves unaccounted for"));
    if (isnan(options->noise))
        add_row(table, _("Noise"), veil_number_show_upward(answer->noise, SHOWN_DIGITS),
                _("the least that is enough, in multiples of the sensitivity"));
    else
        add_row(table, _("Noise"), veil_number_show(answer->noise, TYPED_DIGITS),
                _("in multiples of the sensitivity"));
    add_row(table, _("Rényi epsilon"), veil_number_show_upward(answer->epsilon_rdp, SHOWN_DIGITS),
            _("the looser bound that many other tools report"));
    veil_text_table_append_to(table, text);
}

static char *explain(const Options *options, double epsilon)
{
    if (isinf(epsilon))
        return g_strdup(_("Without noise, nothing is protected."));
    if (epsilon > 20)
        return g_strdup(_("An epsilon this large promises next to nothing: one record can make a "
                          "result hundreds of millions of times as likely, or more."));

    const VeilNumberText factor = veil_number_show_upward(exp(epsilon), SHOWN_DIGITS);
    const VeilNumberText delta = veil_number_show(options->delta, TYPED_DIGITS);
    if (count_gcn_options(options) > 0)
        return g_strdup_printf(
            _("Adding or removing one node of a given graph, with its edges, makes any result at "
              "most %s times as likely, plus a chance of %s. Building the graph and bounding its "
              "degrees are not covered."),
            factor.text, delta.text);
    return g_strdup_printf(
        _("Adding or removing one record makes any result at most %s times as likely, plus a "
          "chance of %s. Anything else that is computed from the records is not covered."),
        factor.text, delta.text);
}

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    const char *misuse = find_misuse(options);
    if (misuse != NULL)
        return veil_fail(error, VEIL_ERROR_USAGE, "%s", misuse);

    const VeilMechanism mechanism = describe_mechanism(options);
    const double delta = options->delta;
    Answer answer = {.noise = options->noise};
    if (!veil_mechanism_check(&mechanism, delta, error))
        return FALSE;
    if (isnan(answer.noise) &&
        !veil_calibrate(&mechanism, options->epsilon, delta, job, &answer.noise, error))
        return FALSE;
    answer.epsilon = veil_account_in_job(&mechanism, answer.noise, delta, job);
    answer.epsilon_rdp =
        veil_renyi_epsilon(&mechanism, answer.noise, delta, VEIL_ORDERS_FRACTIONAL);
    if (!veil_job_check(job, error))
        return FALSE;

    veil_json_add_number(invocation->json, "epsilon", answer.epsilon);
    veil_json_add_number(invocation->json, "epsilon_rdp", answer.epsilon_rdp);
    veil_json_add_number(invocation->json, "noise", answer.noise);
    veil_json_add_number(invocation->json, "delta", delta);

    g_autofree char *meaning = explain(options, answer.epsilon);
    append_figures(invocation->text, options, &answer);
    g_string_append_c(invocation->text, '\n');
    veil_text_append_paragraph(invocation->text, "", meaning);
    return TRUE;
}

const VeilCommand veil_account_command = {
    .name = "account",
    .usage = "(--noise Z | --epsilon E) --steps T",
    .summary = N_("Work out the epsilon of some noise, or the noise for an epsilon"),
    .options_size = sizeof(Options),
    .groups = {{settings, 0}},
    .run = run,
};
