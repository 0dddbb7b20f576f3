#include "base/i18n.h"
#include "base/plain.h"
#include "base/text.h"
#include "generate/scoreboard.h"

static const char *const floor_names[] = {"training", "halves", NULL};

/* The row's name in English, since its `label` is translated. */
static char *name_row(const VeilScoreboard *board, guint index)
{
    const VeilScoreboardRow *row = veil_scoreboard_row(board, index);
    return row == &board->floor ? g_strdup(VEIL_FLOOR_NAME)
                                : veil_sample_set_label(&(VeilSampleSet){
                                      .name = row->name, .generator = row->generator});
}

static void append_csv_headings(const VeilScoreboard *board, GString *csv)
{
    g_string_append(csv, "samples,graphs_in_draw,graphs,discarded");
    for (guint column = 0; column < VEIL_SCOREBOARD_COLUMN_COUNT; column++) {
        const char *name = veil_scoreboard_column_name(column);
        if (board->has_column[column])
            g_string_append_printf(csv, ",%s,%s_sd", name, name);
    }
    g_string_append(csv, ",floor_from\n");
}

char *veil_scoreboard_to_csv(const VeilScoreboard *board)
{
    g_auto(VeilPlain) plain = veil_plain_enter();
    GString *csv = g_string_new(NULL);
    append_csv_headings(board, csv);
    for (guint i = 0; i <= board->row_count; i++) {
        const VeilScoreboardRow *row = veil_scoreboard_row(board, i);
        g_autofree char *name = name_row(board, i);
        veil_csv_append_text(csv, name);
        veil_csv_append_number(csv, row->count);
        veil_csv_append_number(csv, row->kept);
        veil_csv_append_number(csv, row->discarded);
        for (guint column = 0; column < VEIL_SCOREBOARD_COLUMN_COUNT; column++) {
            if (board->has_column[column]) {
                veil_csv_append_number(csv, row->scores[column].mean);
                veil_csv_append_number(csv, row->scores[column].sd);
            }
        }
        const char *floor_from = row == &board->floor ? floor_names[board->floor_kind] : NULL;
        g_string_append_printf(csv, ",%s\n", floor_from != NULL ? floor_from : "");
    }
    return g_string_free(csv, FALSE);
}

static const char *latex_for(gunichar character)
{
    static const struct {
        gunichar character;
        const char *latex;
    } specials[] = {
        {'\\', "\\textbackslash{}"},
        {'~', "\\textasciitilde{}"},
        {'^', "\\textasciicircum{}"},
        {'<', "\\textless{}"},
        {'>', "\\textgreater{}"},
        {'|', "\\textbar{}"},
        {'&', "\\&"},
        {'%', "\\%"},
        {'$', "\\$"},
        {'#', "\\#"},
        {'_', "\\_"},
        {'{', "\\{"},
        {'}', "\\}"},
        /* At the start of a row, these two would be read as part of the line break before. */
        {'[', "{[}"},
        {'*', "{*}"},
        {0x00B1, "$\\pm$"},
        {0x03B5, "$\\varepsilon$"},
        {0x221E, "$\\infty$"},
        {0x2013, "--"},
        {0x2019, "'"},
        {0x2212, "$-$"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++)
        if (specials[i].character == character)
            return specials[i].latex;
    return g_unichar_iscntrl(character) || g_unichar_isspace(character) ? " " : NULL;
}

static void append_latex(GString *latex, const char *before, const char *text)
{
    g_string_append(latex, before);
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        const char *special = latex_for(g_utf8_get_char(at));
        if (special != NULL)
            g_string_append(latex, special);
        else
            g_string_append_unichar(latex, g_utf8_get_char(at));
    }
}

/* Sets are columns, since there are usually fewer of them than of measures. */
static void append_latex_body(const VeilScoreboard *board, GString *latex)
{
    for (guint column = 0; column < VEIL_SCOREBOARD_COLUMN_COUNT; column++) {
        if (!board->has_column[column])
            continue;
        append_latex(latex, "    ", veil_scoreboard_column_title(column));
        for (guint i = 0; i <= board->row_count; i++) {
            g_autofree char *cell =
                veil_scoreboard_show_score(veil_scoreboard_row(board, i), column);
            append_latex(latex, " & ", cell);
        }
        g_string_append(latex, " \\\\\n");
    }
    append_latex(latex, "    ", _("Discarded"));
    for (guint i = 0; i <= board->row_count; i++)
        g_string_append_printf(latex, " & %u", veil_scoreboard_row(board, i)->discarded);
    g_string_append(latex, " \\\\\n");
}

char *veil_scoreboard_to_latex(const VeilScoreboard *board)
{
    g_auto(VeilPlain) plain = veil_plain_enter();
    GString *latex = g_string_new("\\begin{table}\n  \\centering\n");
    g_autofree char *caption = veil_scoreboard_explain(board);
    g_autofree char *alignments = g_strnfill(board->row_count + 1, 'r');
    append_latex(latex, "  \\caption{", caption);
    g_string_append_printf(latex, "}\n  \\begin{tabular}{l%s}\n    \\hline\n   ", alignments);
    for (guint i = 0; i <= board->row_count; i++) {
        g_autofree char *name = name_row(board, i);
        append_latex(latex, " & ", name);
    }
    g_string_append(latex, " \\\\\n    \\hline\n");
    append_latex_body(board, latex);
    g_string_append(latex, "    \\hline\n  \\end{tabular}\n\\end{table}\n");
    return g_string_free(latex, FALSE);
}

static void add_spread(JsonBuilder *json, const char *name, VeilSpread spread)
{
    g_autofree char *sd_name = g_strconcat(name, "_sd", NULL);
    veil_json_add_number(json, name, spread.mean);
    veil_json_add_number(json, sd_name, spread.sd);
}

static void add_draws(const VeilScoreboardRow *row, JsonBuilder *json)
{
    veil_json_add_count(json, "graphs", row->count);
    veil_json_begin_object(json, "mmd");
    for (VeilTrait trait = 0; trait < VEIL_TRAIT_COUNT; trait++)
        veil_json_add_number(json, veil_trait_name(trait), row->scores[trait].mean);
    json_builder_end_object(json);
    veil_json_begin_object(json, "mmd_sd");
    for (VeilTrait trait = 0; trait < VEIL_TRAIT_COUNT; trait++)
        veil_json_add_number(json, veil_trait_name(trait), row->scores[trait].sd);
    json_builder_end_object(json);
    veil_json_add_number(json, "uniqueness", row->scores[VEIL_COLUMN_UNIQUENESS].mean);
}

static void add_gnn(const VeilScoreboardRow *row, const char *name, guint first_column,
                    JsonBuilder *json)
{
    veil_json_begin_object(json, name);
    add_spread(json, "mmd_rbf", row->scores[first_column]);
    add_spread(json, "f1_pr", row->scores[first_column + 1]);
    json_builder_end_object(json);
}

static void add_optional(const VeilScoreboard *board, const VeilScoreboardRow *row,
                         JsonBuilder *json)
{
    if (board->training != NULL)
        veil_json_add_number(json, "novelty", row->scores[VEIL_COLUMN_NOVELTY].mean);
    if (board->has_column[VEIL_COLUMN_RANDOM_MMD_RBF])
        add_gnn(row, "random_gnn", VEIL_COLUMN_RANDOM_MMD_RBF, json);
    if (board->has_column[VEIL_COLUMN_PRETRAINED_MMD_RBF])
        add_gnn(row, "pretrained_gnn", VEIL_COLUMN_PRETRAINED_MMD_RBF, json);
}

void veil_scoreboard_add_json(const VeilScoreboard *board, const VeilScoreboardRow *row,
                              JsonBuilder *json)
{
    veil_json_add_text(json, "name", row->name);
    veil_json_add_count(json, "graphs", row->kept);
    veil_json_add_count(json, "discarded", row->discarded);
    veil_json_begin_object(json, "mmd");
    for (VeilTrait trait = 0; trait < VEIL_TRAIT_COUNT; trait++)
        veil_json_add_number(json, veil_trait_name(trait), row->whole_mmd.of[trait]);
    json_builder_end_object(json);
    veil_json_add_number(json, "uniqueness", row->whole_uniqueness);
    add_optional(board, row, json);

    veil_json_begin_object(json, "equal_count");
    add_draws(row, json);
    json_builder_end_object(json);

    veil_json_begin_object(json, "floor");
    veil_json_add_text(json, "from", floor_names[board->floor_kind]);
    add_draws(&board->floor, json);
    add_optional(board, &board->floor, json);
    json_builder_end_object(json);
}
