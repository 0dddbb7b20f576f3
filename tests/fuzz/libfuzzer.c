/* libFuzzer's entry points. It passes over --target=NAME and --seconds=N, which are ours. */
#include "fuzz.h"

#include "support/support.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/time.h>

enum {
    HANG_SECONDS = 20 /* of processor time, for one input */
};

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);
size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(guint8 *data, size_t size, size_t room);

static const VeilFuzzTarget *target;
static double allowed_seconds = G_MAXDOUBLE;
static GRand *chance;

/* Most of libFuzzer's corpus is refused at some early check, and so are its offspring. Half of the
 * mutations therefore start from one of these inputs, which were read. */
static GBytes *readable[256];
static guint readable_count;

/* libFuzzer keeps the input after an abort, but not after a timer or g_error()'s trap. */
static void abort_now(G_GNUC_UNUSED int number)
{
    abort();
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    for (int i = 1; i < *argc; i++) {
        const char *word = (*argv)[i];
        if (g_str_has_prefix(word, "--seconds="))
            allowed_seconds = g_ascii_strtod(strchr(word, '=') + 1, NULL);
        for (const VeilFuzzTarget *const *each = veil_fuzz_targets; *each != NULL; each++)
            if (g_str_has_prefix(word, "--target=") &&
                g_str_equal(strchr(word, '=') + 1, (*each)->name))
                target = *each;
    }
    if (target == NULL)
        g_error("Name a target with --target=NAME.");
    static char *name[2];
    name[0] = (*argv)[0];
    veil_test_init(&(int){1}, &(char **){name});
    chance = g_rand_new();
    signal(SIGPROF, abort_now);
    signal(SIGTRAP, abort_now);
    return 0;
}

static double measure_seconds(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
}

static void keep_readable(const guint8 *data, size_t size)
{
    GBytes **place = &readable[readable_count < G_N_ELEMENTS(readable)
                                   ? readable_count++
                                   : (guint)g_rand_int_range(chance, 0, G_N_ELEMENTS(readable))];
    g_bytes_unref(*place);
    *place = g_bytes_new(data, size);
}

/* libFuzzer's own limits count the clock's time, which means little on a busy machine. */
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_auto(VeilFuzzInput) input = veil_fuzz_input_split(data, size);
    g_autoptr(GBytes) whole = g_bytes_new_static(data, size);
    input.dice = g_bytes_hash(whole);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = HANG_SECONDS}, NULL);
    const guint64 accepted = veil_fuzz_accepted;
    target->run(&input);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);

    if (veil_fuzz_accepted > accepted)
        keep_readable(data, size);

    const double seconds = measure_seconds(RUSAGE_SELF) + measure_seconds(RUSAGE_CHILDREN);
    if (seconds > allowed_seconds) {
        fprintf(stderr, "stat::seconds: %.0f\nstat::accepted: %" G_GUINT64_FORMAT "\n", seconds,
                veil_fuzz_accepted);
        allowed_seconds = G_MAXDOUBLE;
        raise(SIGUSR1); /* asks libFuzzer to finish */
    }
    return 0;
}

/* Changing bytes seldom turns a number in text into one at the edge of some type or limit. */
static gboolean replace_number(GString *text)
{
    static const char *const numbers[] = {"0",
                                          "1",
                                          "2",
                                          "3",
                                          "-1",
                                          "0.5",
                                          "63",
                                          "64",
                                          "256",
                                          "2000",
                                          "16384",
                                          "65536",
                                          "999999",
                                          "1000001",
                                          "2147483647",
                                          "2147483648",
                                          "4294967295",
                                          "1e11",
                                          "-1e11",
                                          "1e19",
                                          "3e38",
                                          "1e39",
                                          "1e308",
                                          "-1e308",
                                          "1e-300",
                                          "4e-324",
                                          "nan",
                                          "inf",
                                          "-inf",
                                          "1e-40",
                                          "4294967296",
                                          "1e6",
                                          "0.99999999999999989",
                                          "9223372036854775807",
                                          "18446744073709551615"};
    gsize start = g_rand_int_range(chance, 0, MAX((gint32)text->len, 1));
    while (start < text->len && !g_ascii_isdigit(text->str[start]))
        start++;
    if (start == text->len)
        return FALSE;
    while (start > 0 && (g_ascii_isdigit(text->str[start - 1]) || text->str[start - 1] == '.'))
        start--;
    g_string_erase(text, (gssize)start, (gssize)strspn(text->str + start, G_CSET_DIGITS "."));
    g_string_insert(text, (gssize)start,
                    numbers[g_rand_int_range(chance, 0, G_N_ELEMENTS(numbers))]);
    return TRUE;
}

static void scramble_within(GString *text, gsize room)
{
    if (g_rand_int_range(chance, 0, 3) == 0 && replace_number(text))
        return;
    const gsize size = text->len;
    g_string_set_size(text, MAX(room, size));
    g_string_set_size(text, LLVMFuzzerMutate((guint8 *)text->str, size, text->len));
}

static void scramble(GString *text)
{
    if (text->len > 24 || g_rand_boolean(chance) || !replace_number(text))
        scramble_within(text, text->len + 32);
}

size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t room, unsigned seed)
{
    g_rand_set_seed(chance, seed);
    const void *parent =
        readable_count > 0 && g_rand_boolean(chance)
            ? g_bytes_get_data(readable[g_rand_int_range(chance, 0, readable_count)], &size)
            : data;
    g_autoptr(GString) text = NULL;
    if (target->mutate != NULL) {
        g_auto(VeilFuzzInput) input = veil_fuzz_input_split(parent, size);
        text = target->mutate(&input, chance, scramble);
    } else {
        text = g_string_new_len(parent, (gssize)size);
        scramble_within(text, MIN(room, 2 * size + 64));
    }
    memcpy(data, text->str, MIN(text->len, room));
    return MIN(text->len, room);
}
