#include "base/json-read.h"
#include "base/json.h"
#include "support/support.h"

#include <float.h>
#include <math.h>

static double read_number(const char *number)
{
    g_autofree char *text = g_strdup_printf("{\"x\": %s}", number);
    g_autoptr(JsonObject) object = veil_json_parse_object(text, strlen(text));
    return veil_json_get_number(object, "x");
}

static void assert_round_trip(double value)
{
    g_autoptr(JsonBuilder) json = json_builder_begin_object(json_builder_new());
    veil_json_add_number(json, "x", value);
    g_autofree char *text = veil_json_to_text(json_builder_end_object(json), FALSE);
    /* The grammar of RFC 8259. */
    if (!g_regex_match_simple("^\\{\"x\":-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?\\}$", text, 0,
                              0))
        g_error("%s is not JSON", text);
    g_autoptr(JsonObject) object = veil_json_parse_object(text, strlen(text));
    g_assert_cmpfloat(veil_json_get_number(object, "x"), ==, value);
}

static void test_round_trips(void)
{
    veil_test_enter_comma_locale();
    const double edges[] = {0, 0.1, 1e-8, -1e-8, 1e17, 1e20, DBL_MAX, DBL_MIN, DBL_TRUE_MIN};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        assert_round_trip(edges[i]);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int power = -300; power <= 300; power++) {
        assert_round_trip(pow(10, power));
        assert_round_trip(g_rand_double_range(random, -10, 10) * pow(10, power));
    }
    veil_test_leave_comma_locale();
}

static void test_spellings(void)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1e-8", 1e-8}, {"1E-8", 1e-8},    {"1e+20", 1e20},   {"1e20", 1e20},
        {"0e0", 0},     {"-2.5e3", -2500}, {"1e-08.0", 1e-8}, {"-1e+20.0", -1e20},
        {"10.0", 10},   {"1.05", 1.05},    {"1e-08.05", NAN}, {"1e-08.5", NAN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const double value = read_number(cases[i].text);
        if (isnan(cases[i].value) ? !isnan(value) : value != cases[i].value)
            g_error("%s is read as %g", cases[i].text, value);
    }
}

static void test_texts_stay(void)
{
    const char *const texts[] = {"1e-08.0", "\"1e5.0", "\\", "dose2.0", NULL};
    g_autoptr(JsonBuilder) json = json_builder_begin_object(json_builder_new());
    veil_json_add_texts(json, "texts", texts);
    veil_json_add_number(json, "x", 1e-8);
    g_autofree char *text = veil_json_to_text(json_builder_end_object(json), TRUE);
    g_autoptr(JsonObject) object = veil_json_parse_object(text, strlen(text));
    g_auto(GStrv) found = veil_json_dup_texts(object, "texts");
    g_assert_cmpstrv(found, texts);
    g_assert_cmpfloat(veil_json_get_number(object, "x"), ==, 1e-8);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/json/round-trips", test_round_trips);
    g_test_add_func("/json/spellings", test_spellings);
    g_test_add_func("/json/texts-stay", test_texts_stay);
    return g_test_run();
}
