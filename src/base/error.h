/* Bad input gives a GError that names the cause and the remedy. Assertions are for our mistakes. */
#pragma once

#include <glib.h>

#define VEIL_ERROR (veil_error_quark())

typedef enum {
    VEIL_ERROR_INPUT,    /* a file or a cohort cannot be used as it is */
    VEIL_ERROR_SETTING,  /* a setting has an impossible value */
    VEIL_ERROR_USAGE,    /* something required was left out, or does not belong */
    VEIL_ERROR_LIMIT,    /* past a stated limit, or more memory than is free */
    VEIL_ERROR_OUTPUT,   /* a result could not be written */
    VEIL_ERROR_MISMATCH, /* new patients do not seem to suit a model; the user may overrule it */
    VEIL_ERROR_STOPPED,  /* the user stopped the job */
} VeilError;

GQuark veil_error_quark(void);

/* Sets `error` and returns FALSE, so that a check and its exit are one statement. */
gboolean veil_fail(GError **error, VeilError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same for a function that returns a pointer: this returns NULL. */
#define veil_fail_null(...) (veil_fail(__VA_ARGS__), (gpointer)NULL)

/* The same for bad input on a `line` of the file `name`. `cause` is a translated sentence. */
gboolean veil_fail_on_line(GError **error, const char *name, guint line, const char *cause);

/* Adds a sentence to a list of notes or warnings, which owns it. */
#define veil_add_note(notes, ...) g_ptr_array_add(notes, g_strdup_printf(__VA_ARGS__))
