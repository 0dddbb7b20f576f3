#include "privacy/stand-in-card.h"

#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/json-read.h"
#include "base/number.h"

#include <math.h>

#define MARK "graphveil-stand-in"

enum {
    VERSION = 1,
    DIGEST_LENGTH = 64,
    MAX_LENGTH = 1 << 20,
};

VeilStandInCard *veil_stand_in_card_new(void)
{
    return g_atomic_rc_box_new0(VeilStandInCard);
}

static void clear_card(VeilStandInCard *card)
{
    g_free(card->cohort);
    g_free(card->date);
    g_free(card->outcome);
    g_strfreev(card->columns);
    g_strfreev(card->categories);
    g_strfreev(card->classes);
    g_free(card->dictionary);
    g_strfreev(card->advice);
    g_free(card->digest);
}

VEIL_DEFINE_SHARED(VeilStandInCard, veil_stand_in_card, clear_card)

char *veil_stand_in_card_dup_path(const char *path)
{
    const size_t ending = veil_file_has_suffix(path, ".csv") ? strlen(".csv") : 0;
    g_autofree char *stem = g_strndup(path, strlen(path) - ending);
    return g_strconcat(stem, ".card.json", NULL);
}

gboolean veil_stand_in_card_matches(const VeilStandInCard *card, GBytes *csv)
{
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, csv);
    return g_str_equal(digest, card->digest);
}

char *veil_stand_in_card_describe_promise(const VeilStandInCard *card)
{
    return g_strdup_printf(
        _("This stand-in costs ε = %s at δ = %s per patient. That limits what its made-up patients "
          "reveal about whether any one real patient’s row was in the table."),
        veil_number_show_upward(card->guarantee.epsilon, 3).text,
        veil_number_show_upward(card->guarantee.delta, 3).text);
}

/* ---- Writing ---- */

void veil_stand_in_card_add_json(const VeilStandInCard *card, JsonBuilder *json)
{
    veil_json_add_text(json, "notice", VEIL_STAND_IN_NOTICE);
    veil_json_add_texts(json, "advice", (const char *const *)card->advice);
    veil_json_add_text(json, "cohort", card->cohort);
    veil_json_add_text(json, "date", card->date);
    veil_guarantee_add_json(&card->guarantee, json);
    veil_json_add_number(json, "epsilon_total", card->epsilon_total);
    veil_json_add_number(json, "delta_total", card->delta_total);
    veil_json_begin_object(json, "odds");
    veil_json_add_number(json, "false_alarms", card->false_alarms);
    veil_json_add_number(json, "caught", card->caught);
    json_builder_end_object(json);
    veil_json_add_text(json, "outcome", card->outcome);
    veil_json_add_count(json, "rows", card->rows);
    veil_json_add_texts(json, "columns", (const char *const *)card->columns);
    veil_json_add_texts(json, "categories", (const char *const *)card->categories);
    veil_json_add_texts(json, "classes", (const char *const *)card->classes);
    veil_json_add_text(json, "dictionary", card->dictionary);
    veil_json_add_number(json, "power", card->power);
    veil_json_add_text(json, "sha256", card->digest);
}

char *veil_stand_in_card_to_text(const VeilStandInCard *card)
{
    g_autoptr(JsonBuilder) json = json_builder_new();
    json_builder_begin_object(json);
    veil_json_add_text(json, "format", MARK);
    veil_json_add_count(json, "version", VERSION);
    veil_stand_in_card_add_json(card, json);
    veil_guarantee_store(&card->guarantee, "guarantee_keys", json);
    json_builder_end_object(json);
    g_autofree char *text = veil_json_to_text(json, TRUE);
    return g_strconcat(text, "\n", NULL);
}

/* ---- Reading: each part returns the name of the member that is wrong, or NULL ---- */

static const char *read_privacy(JsonObject *object, VeilStandInCard *card)
{
    VeilGuarantee *guarantee = &card->guarantee;
    JsonObject *shown = veil_json_get_object(object, "guarantee");
    if (!veil_guarantee_restore(veil_json_get_object(object, "guarantee_keys"), guarantee) ||
        !(guarantee->epsilon <= 1e6) || guarantee->unit != VEIL_UNIT_PATIENT ||
        (guarantee->covers & VEIL_ASPECT(STAND_IN)) == 0 ||
        veil_json_get_number(shown, "epsilon") != guarantee->epsilon ||
        veil_json_get_number(shown, "delta") != guarantee->delta)
        return "guarantee";
    card->epsilon_total = veil_json_get_number(object, "epsilon_total");
    card->delta_total = veil_json_get_number(object, "delta_total");
    if (!(card->epsilon_total >= 0 && card->delta_total > 0 && card->delta_total <= 1))
        return "epsilon_total";
    JsonObject *odds = veil_json_get_object(object, "odds");
    card->false_alarms = veil_json_get_number(odds, "false_alarms");
    card->caught = veil_json_get_number(odds, "caught");
    if (!(card->false_alarms > 0 && card->caught >= card->false_alarms && card->caught <= 1))
        return "odds";
    card->cohort = g_strdup(veil_json_get_text(object, "cohort"));
    card->date = g_strdup(veil_json_get_text(object, "date"));
    return card->cohort == NULL ? "cohort" : card->date == NULL ? "date" : NULL;
}

static gboolean has_column(const VeilStandInCard *card, const char *name)
{
    return name != NULL && g_strv_contains((const char *const *)card->columns, name);
}

static const char *read_columns(JsonObject *object, VeilStandInCard *card)
{
    card->columns = veil_json_dup_texts(object, "columns");
    card->categories = veil_json_dup_texts(object, "categories");
    card->outcome = g_strdup(veil_json_get_text(object, "outcome"));
    card->classes = veil_json_dup_texts(object, "classes");
    card->dictionary = g_strdup(veil_json_get_text(object, "dictionary"));
    if (card->classes == NULL || card->dictionary == NULL)
        return "dictionary";
    if (card->columns == NULL)
        return "columns";
    for (char **name = card->categories; name == NULL || *name != NULL; name++)
        if (name == NULL || !has_column(card, *name))
            return "categories";
    return has_column(card, card->outcome) ? NULL : "outcome";
}

static const char *read_contents(JsonObject *object, VeilStandInCard *card)
{
    const double rows = veil_json_get_number(object, "rows");
    if (!(rows >= 1 && rows <= G_MAXINT32 && rows == floor(rows)))
        return "rows";
    card->rows = (guint32)rows;
    card->power = veil_json_get_number(object, "power");
    if (!(card->power > 0))
        return "power";
    card->digest = g_strdup(veil_json_get_text(object, "sha256"));
    if (card->digest == NULL || strlen(card->digest) != DIGEST_LENGTH ||
        strspn(card->digest, "0123456789abcdef") != DIGEST_LENGTH)
        return "sha256";
    card->advice = veil_json_dup_texts(object, "advice");
    return card->advice == NULL                           ? "advice"
           : veil_json_get_text(object, "notice") == NULL ? "notice"
                                                          : NULL;
}

static gboolean check_version(JsonObject *object, const char *name, GError **error)
{
    const double version = veil_json_get_number(object, "version");
    if (g_strcmp0(veil_json_get_text(object, "format"), MARK) != 0 || !(version >= 1))
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("“%s” is not a stand-in’s card, or it is cut short."), name);
    return version <= VERSION ||
           veil_fail(error, VEIL_ERROR_INPUT,
                     _("“%s” was written by a newer Graphveil (format version %d; this one reads "
                       "up to %d). Update Graphveil to open it."),
                     name, (int)fmin(version, G_MAXINT), VERSION);
}

VeilStandInCard *veil_stand_in_card_from_text(const char *text, gsize length, const char *name,
                                              GError **error)
{
    static const char *(*const parts[])(JsonObject *, VeilStandInCard *) = {
        read_privacy, read_columns, read_contents};
    g_autoptr(JsonObject) object =
        length <= MAX_LENGTH ? veil_json_parse_object(text, length) : NULL;
    if (!check_version(object, name, error))
        return NULL;
    g_autoptr(VeilStandInCard) card = veil_stand_in_card_new();
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const char *wrong = parts[i](object, card);
        if (wrong != NULL)
            return veil_fail_null(error, VEIL_ERROR_INPUT,
                                  _("The card “%s” is damaged: its “%s” is missing or impossible. "
                                    "Ask for a fresh copy."),
                                  name, wrong);
    }
    return g_steal_pointer(&card);
}
