/* Builds a lesson from its XML tree. Everything is checked here, so that none fails in class. */
#include "base/error.h"
#include "base/i18n.h"
#include "lesson/lesson-text.h"
#include "lesson/lesson-tree.h"
#include "lesson/lesson.h"

#include <math.h>

#define LANGUAGE "xml:lang"
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    MOST_CHARACTERS = 1000,
    MOST_PARAGRAPHS = 6,
    MOST_VALUES = 50,
};

typedef struct {
    const char *const *languages;
    gboolean uses_catalogue;
    guint line; /* of whatever is being looked at */
    GError **error;
} Parser;

#define refuse(parser, ...) veil_fail((parser)->error, VEIL_ERROR_INPUT, __VA_ARGS__)

static const VeilLessonNode *child_at(const VeilLessonNode *node, guint index)
{
    return node->children->pdata[index];
}

/* NULL `attributes` allow any. Only a text may have words of its own. */
static gboolean enter(Parser *parser, const VeilLessonNode *node, const char *const *attributes,
                      const char *const *children, gboolean is_text)
{
    parser->line = node->line;
    for (char **name = node->attributes; *name != NULL; name++) {
        if (attributes != NULL && !g_strv_contains(attributes, *name))
            return refuse(parser, _("<%s> has no attribute “%s”."), node->name, *name);
        if (g_strv_contains((const char *const *)name + 1, *name))
            return refuse(parser, _("“%s” is given twice."), *name);
    }
    if (!is_text && node->text->len > 0)
        return refuse(parser, _("<%s> holds loose text. Put it in an element, or remove it."),
                      node->name);
    for (guint i = 0; i < node->children->len; i++) {
        if (children == NULL || !g_strv_contains(children, child_at(node, i)->name)) {
            parser->line = child_at(node, i)->line;
            return refuse(parser, _("<%s> does not belong here."), child_at(node, i)->name);
        }
    }
    return TRUE;
}

static const char *require(Parser *parser, const VeilLessonNode *node, const char *attribute)
{
    const char *value = veil_lesson_node_get(node, attribute);
    if (value == NULL)
        refuse(parser, _("<%s> needs the attribute “%s”."), node->name, attribute);
    return value;
}

/* The children of that name, without translations. NULL if there are too few or too many. */
static GPtrArray *select_children(Parser *parser, const VeilLessonNode *node, const char *name,
                                  guint least, guint most)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (guint i = 0; i < node->children->len; i++) {
        const VeilLessonNode *child = child_at(node, i);
        if (!g_str_equal(child->name, name))
            continue;
        parser->line = child->line;
        if (veil_lesson_node_get(child, LANGUAGE) == NULL) {
            g_ptr_array_add(found, (gpointer)child);
        } else if (i == 0 || !g_str_equal(child_at(node, i - 1)->name, name) ||
                   child->text->len == 0) {
            refuse(parser, _("A translation must directly follow the text that it translates."));
            return NULL;
        }
        if (found->len > most) {
            refuse(parser, _("There are too many of <%s>; the limit is %u."), name, most);
            return NULL;
        }
    }
    parser->line = node->line;
    if (found->len >= least)
        return g_steal_pointer(&found);
    refuse(parser, _("<%s> needs at least %u of <%s>."), node->name, least, name);
    return NULL;
}

/* ---- Texts ---- */

typedef struct {
    const VeilLessonStep *step; /* NULL for a text that is plain throughout */
    gboolean is_explanation;
} Place;

static gboolean check_text(const char *text, Place place, GError **error)
{
    if (*text == '\0' || g_utf8_strlen(text, -1) > MOST_CHARACTERS)
        return veil_fail(error, VEIL_ERROR_INPUT, _("A text must have 1 to %u characters."),
                         MOST_CHARACTERS);
    if (place.step == NULL)
        return TRUE;
    g_autoptr(GArray) pieces = veil_lesson_text_split(text, error);
    for (guint i = 0; pieces != NULL && i < pieces->len; i++) {
        const VeilTextPiece *piece = &g_array_index(pieces, VeilTextPiece, i);
        if (!piece->is_value)
            continue;
        const guint value = veil_lesson_step_find_value(place.step, piece->text);
        if (value == VEIL_UNSET)
            return veil_fail(error, VEIL_ERROR_INPUT, _("This step has no <value> named “%s”."),
                             piece->text);
        if (!place.is_explanation &&
            g_array_index(place.step->values, VeilLessonValue, value).stop != VEIL_UNSET)
            return veil_fail(error, VEIL_ERROR_INPUT,
                             _("“%s” is measured at a fixed stop, so only <why> can quote it."),
                             piece->text);
    }
    return pieces != NULL;
}

/* Lower is better. XML writes pt-BR where the system writes pt_BR. */
static guint rank_language(const Parser *parser, const char *tag)
{
    g_autofree char *language = g_strdelimit(g_strdup(tag), "-", '_');
    for (guint i = 0; parser->languages[i] != NULL; i++)
        if (g_ascii_strcasecmp(parser->languages[i], language) == 0)
            return i;
    return VEIL_UNSET;
}

/* The best of `node` and the translations after it, each of which is checked. */
static const char *choose_text(Parser *parser, const VeilLessonNode *parent,
                               const VeilLessonNode *node, Place place)
{
    const char *const *attributes =
        g_str_equal(node->name, "choice") ? NAMES(LANGUAGE, "right") : NAMES(LANGUAGE);
    if (!enter(parser, node, attributes, NULL, TRUE) ||
        !check_text(node->text->str, place, parser->error))
        return NULL;
    const char *best = node->text->str;
    if (parser->uses_catalogue && check_text(_(best), place, NULL))
        best = _(best);
    guint best_rank = VEIL_UNSET;
    guint index = 0;
    g_ptr_array_find(parent->children, node, &index);
    while (++index < parent->children->len) {
        const VeilLessonNode *other = child_at(parent, index);
        const char *tag = veil_lesson_node_get(other, LANGUAGE);
        if (tag == NULL || !g_str_equal(other->name, node->name))
            break;
        if (!enter(parser, other, attributes, NULL, TRUE) ||
            !check_text(other->text->str, place, parser->error))
            return NULL;
        if (rank_language(parser, tag) < best_rank) {
            best_rank = rank_language(parser, tag);
            best = other->text->str;
        }
    }
    return best;
}

static GStrv read_texts(Parser *parser, const VeilLessonNode *parent, const GPtrArray *nodes,
                        Place place)
{
    if (nodes == NULL)
        return NULL;
    g_auto(GStrv) texts = g_new0(char *, nodes->len + 1);
    for (guint i = 0; i < nodes->len; i++)
        if ((texts[i] = g_strdup(choose_text(parser, parent, nodes->pdata[i], place))) == NULL)
            return NULL;
    return g_steal_pointer(&texts);
}

/* Several are paragraphs. */
static gboolean read_text(Parser *parser, const VeilLessonNode *parent, const char *name,
                          guint least, guint most, Place place, char **text)
{
    g_autoptr(GPtrArray) nodes = select_children(parser, parent, name, least, most);
    g_auto(GStrv) paragraphs = read_texts(parser, parent, nodes, place);
    *text = paragraphs != NULL ? g_strjoinv("\n", paragraphs) : NULL;
    return *text != NULL;
}

static gboolean read_choices(Parser *parser, const VeilLessonNode *node, VeilLessonStep *step)
{
    g_autoptr(GPtrArray) nodes =
        select_children(parser, node, "choice", 2, VEIL_LESSON_MAX_CHOICES);
    step->choices = read_texts(parser, node, nodes, (Place){0});
    if (step->choices == NULL)
        return FALSE;
    guint rights = 0;
    parser->line = ((VeilLessonNode *)nodes->pdata[0])->line;
    for (guint i = 0; i < nodes->len; i++) {
        if (g_strcmp0(veil_lesson_node_get(nodes->pdata[i], "right"), "yes") == 0) {
            step->right = i;
            rights++;
        }
    }
    return rights == 1 || refuse(parser, _("Mark exactly one <choice> with right=\"yes\"."));
}

/* ---- What is computed ---- */

static gboolean read_settings(Parser *parser, const VeilLessonNode *node, VeilLessonStep *step)
{
    if (!enter(parser, node, NULL, NULL, FALSE))
        return FALSE;
    for (guint i = 0; node->attributes[i] != NULL; i++)
        if (!veil_lesson_setup_set(&step->setup, node->attributes[i], node->values[i],
                                   parser->error))
            return FALSE;
    return TRUE;
}

/* Leaves `stop` alone without the attribute. */
static gboolean read_stop(Parser *parser, const VeilLessonNode *node, const char *attribute,
                          const VeilLessonStep *step, guint *stop)
{
    const char *text = veil_lesson_node_get(node, attribute);
    for (guint i = 0; text != NULL && i < step->stop_count; i++) {
        if (g_str_equal(step->stops[i], text)) {
            *stop = i;
            return TRUE;
        }
    }
    return text == NULL || refuse(parser, _("“%s” is not one of the slider’s stops."), text);
}

static gboolean read_slider(Parser *parser, const VeilLessonNode *node, VeilLessonStep *step)
{
    if (!enter(parser, node, NAMES("setting", "stops", "start", "end"), NULL, FALSE))
        return FALSE;
    const char *name = require(parser, node, "setting");
    const char *stops = name != NULL ? require(parser, node, "stops") : NULL;
    if (stops == NULL)
        return FALSE;
    step->stops = g_strsplit(stops, ",", VEIL_LESSON_MAX_STOPS + 1);
    step->stop_count = g_strv_length(step->stops);
    if (step->stop_count < 2 || step->stop_count > VEIL_LESSON_MAX_STOPS)
        return refuse(parser, _("A slider needs 2 to %u stops, separated by commas."),
                      VEIL_LESSON_MAX_STOPS);
    for (char **stop = step->stops; *stop != NULL; stop++) {
        VeilLessonSetup setup = step->setup;
        step->slider = veil_lesson_setup_set(&setup, name, g_strstrip(*stop), parser->error);
        if (step->slider == NULL)
            return FALSE;
    }
    step->end = step->stop_count - 1;
    return read_stop(parser, node, "start", step, &step->start) &&
           read_stop(parser, node, "end", step, &step->end);
}

/* One of the values in the list `name`, at every stop that the value is measured at. */
static gboolean read_filter(Parser *parser, const VeilLessonNode *node, const VeilLessonStep *step,
                            const char *name, double *number)
{
    const char *text = veil_lesson_node_get(node, name);
    *number = NAN;
    if (text == NULL)
        return TRUE;
    const VeilLessonPage page = step->setup.page;
    if (page != VEIL_LESSON_TRADE_OFF && page != VEIL_LESSON_HOMOPHILY && page != VEIL_LESSON_AUDIT)
        return refuse(parser, _("<%s> has no attribute “%s”."), node->name, name);
    const VeilSetting *setting = veil_settings_find(veil_study_settings, name);
    VeilStudySettings asked = step->setup.attack.study;
    if (!veil_setting_parse(setting, &asked, text, parser->error))
        return FALSE;
    const VeilNumberList *one = G_STRUCT_MEMBER_P(&asked, setting->offset);
    const VeilNumberList *run = G_STRUCT_MEMBER_P(&step->setup.attack.study, setting->offset);
    *number = one->values[0];
    for (guint i = 0; i < run->count && one->count == 1; i++)
        if (run->values[i] == *number && !g_str_equal(step->slider->name, name))
            return TRUE;
    return refuse(parser,
                  _("“%s” is not among this step’s settings for “%s”. For a stop of the slider, "
                    "use “at”."),
                  text, name);
}

static gboolean read_value(Parser *parser, const VeilLessonNode *node, VeilLessonStep *step)
{
    if (!enter(parser, node, NAMES("name", "of", "at", "method", "epsilon", "homophily"), NULL,
               FALSE))
        return FALSE;
    const char *name = require(parser, node, "name");
    const char *of = name != NULL ? require(parser, node, "of") : NULL;
    if (of == NULL)
        return FALSE;
    if (veil_lesson_step_find_value(step, name) != VEIL_UNSET)
        return refuse(parser, _("“%s” is given twice."), name);
    VeilLessonValue value = {.measure = veil_measure_find(step->setup.page, of, parser->error),
                             .stop = VEIL_UNSET};
    double method = NAN;
    if (value.measure == NULL || !read_stop(parser, node, "at", step, &value.stop) ||
        !read_filter(parser, node, step, "method", &method) ||
        !read_filter(parser, node, step, "epsilon", &value.filter.epsilon) ||
        !read_filter(parser, node, step, "homophily", &value.filter.homophily))
        return FALSE;
    value.filter.method = isnan(method) ? VEIL_UNSET : (guint)method;
    value.name = g_strdup(name);
    g_array_append_val(step->values, value);
    return TRUE;
}

static gboolean read_claim(Parser *parser, const VeilLessonNode *node, VeilLessonStep *step)
{
    static const char *const kinds[] = {"above", "below", "near"};
    if (!enter(parser, node, NAMES("value", "above", "below", "near", "by"), NULL, FALSE))
        return FALSE;
    const char *name = require(parser, node, "value");
    if (name == NULL)
        return FALSE;
    VeilLessonClaim claim = {.value = veil_lesson_step_find_value(step, name), .line = node->line};
    const char *other = NULL;
    guint count = 0;
    for (guint kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        if (veil_lesson_node_get(node, kinds[kind]) != NULL) {
            other = veil_lesson_node_get(node, kinds[kind]);
            claim.kind = kind;
            count++;
        }
    }
    const char *margin = veil_lesson_node_get(node, "by");
    if (count != 1 || (margin != NULL && !veil_number_parse(margin, &claim.margin)))
        return refuse(parser, _("A <claim> needs one of “above”, “below” and “near”, and its “by” "
                                "must be a number."));
    claim.other = veil_lesson_step_find_value(step, other);
    if (claim.value == VEIL_UNSET ||
        (claim.other == VEIL_UNSET && !veil_number_parse(other, &claim.number)))
        return refuse(parser, _("This step has no <value> named “%s”."),
                      claim.value == VEIL_UNSET ? name : other);
    g_array_append_val(step->claims, claim);
    return TRUE;
}

/* ---- Steps ---- */

typedef gboolean (*PartReader)(Parser *parser, const VeilLessonNode *node, VeilLessonStep *step);

static gboolean read_parts(Parser *parser, const VeilLessonNode *node, const char *name,
                           guint least, guint most, PartReader read, VeilLessonStep *step)
{
    g_autoptr(GPtrArray) parts = select_children(parser, node, name, least, most);
    for (guint i = 0; parts != NULL && i < parts->len; i++)
        if (!read(parser, parts->pdata[i], step))
            return FALSE;
    return parts != NULL;
}

static gboolean read_page(Parser *parser, const VeilLessonNode *node, VeilLessonStep *step)
{
    static const VeilSetting setting = {
        .name = "page", .type = VEIL_SETTING_CHOICE, .choice = veil_lesson_page_name_at};
    const char *name = require(parser, node, "page");
    guint page = 0;
    return name != NULL && veil_setting_parse(&setting, &page, name, parser->error) &&
           veil_lesson_setup_init(&step->setup, page, veil_lesson_node_get(node, "data"),
                                  parser->error);
}

static gboolean read_step(Parser *parser, const VeilLessonNode *node, VeilLessonStep *step)
{
    step->line = node->line;
    step->values = g_array_new(FALSE, FALSE, sizeof(VeilLessonValue));
    step->claims = g_array_new(FALSE, FALSE, sizeof(VeilLessonClaim));
    const Place live = {step, FALSE};
    return enter(parser, node, NAMES("page", "data"),
                 NAMES("title", "settings", "slider", "value", "claim", "predict", "choice", "try",
                       "reading", "why"),
                 FALSE) &&
           read_page(parser, node, step) &&
           read_parts(parser, node, "settings", 0, 1, read_settings, step) &&
           read_parts(parser, node, "slider", 1, 1, read_slider, step) &&
           read_parts(parser, node, "value", 0, MOST_VALUES, read_value, step) &&
           read_parts(parser, node, "claim", 0, MOST_VALUES, read_claim, step) &&
           read_text(parser, node, "title", 1, 1, (Place){0}, &step->title) &&
           read_text(parser, node, "predict", 1, MOST_PARAGRAPHS, live, &step->predict) &&
           read_choices(parser, node, step) &&
           read_text(parser, node, "try", 1, MOST_PARAGRAPHS, live, &step->task) &&
           read_text(parser, node, "reading", 0, 1, live, &step->reading) &&
           read_text(parser, node, "why", 1, MOST_PARAGRAPHS, (Place){step, TRUE}, &step->why);
}

/* The version is checked first, since a newer lesson may hold elements that we do not know. */
static gboolean check_version(Parser *parser, const VeilLessonNode *top)
{
    parser->line = top->line;
    if (!g_str_equal(top->name, "lesson"))
        return refuse(parser, _("A lesson begins with <lesson>."));
    const char *version = require(parser, top, "version");
    return version != NULL &&
           (g_ascii_string_to_unsigned(version, 10, 1, VEIL_LESSON_VERSION, NULL, NULL) ||
            refuse(parser,
                   _("This lesson has version “%s”, but this Graphveil reads only up to version "
                     "%u. Install a newer Graphveil."),
                   version, VEIL_LESSON_VERSION));
}

static gboolean read_lesson(Parser *parser, const VeilLessonNode *top, VeilLesson *lesson)
{
    parser->uses_catalogue = g_strcmp0(veil_lesson_node_get(top, "domain"), GETTEXT_PACKAGE) == 0;
    if (!check_version(parser, top) ||
        !enter(parser, top, NAMES("version", "domain"), NAMES("title", "summary", "step"), FALSE) ||
        !read_text(parser, top, "title", 1, 1, (Place){0}, &lesson->title) ||
        !read_text(parser, top, "summary", 0, 1, (Place){0}, &lesson->summary))
        return FALSE;
    g_autoptr(GPtrArray) steps = select_children(parser, top, "step", 1, VEIL_LESSON_MAX_STEPS);
    for (guint i = 0; steps != NULL && i < steps->len; i++)
        if (!read_step(parser, steps->pdata[i], &lesson->steps[lesson->step_count++]))
            return FALSE;
    return steps != NULL;
}

VeilLesson *veil_lesson_parse(const char *name, GBytes *bytes, const char *const *languages,
                              GError **error)
{
    if (g_bytes_get_size(bytes) > VEIL_LESSON_MAX_BYTES)
        return veil_fail_null(error, VEIL_ERROR_LIMIT,
                              _("“%s” is too large for a lesson, which may have %u KiB."), name,
                              VEIL_LESSON_MAX_BYTES / 1024);
    g_autoptr(VeilLessonNode) top = veil_lesson_tree_read(name, bytes, error);
    if (top == NULL)
        return NULL;
    g_autoptr(VeilLesson) lesson = g_atomic_rc_box_new0(VeilLesson);
    lesson->name = g_strdup(name);
    lesson->bytes = g_bytes_ref(bytes);
    g_autoptr(GError) cause = NULL;
    Parser parser = {.languages = languages, .error = &cause};
    if (read_lesson(&parser, top, lesson))
        return g_steal_pointer(&lesson);
    veil_fail_on_line(error, name, parser.line, cause->message);
    return NULL;
}
