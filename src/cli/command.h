/* A command of graphveil-cli: its options, and one function that does its work inside a job. */
#pragma once

#include "base/job.h"
#include "base/json.h"
#include "base/replace.h"
#include "base/settings.h"

/* Options that every command takes. A command's own option of the same name is set as well. */
typedef struct {
    gboolean json;
    guint64 seed;
    guint threads;
} VeilCommonOptions;

typedef struct {
    GStrv operands;
    gpointer options; /* the command's own struct */
    VeilCommonOptions common;
    char *recipe; /* of a command that reads a table; it is already merged into `options` */
    GStrv given;  /* the names of the options that were typed */

    /* A command fills both. One is printed, and only if the command succeeds. */
    JsonBuilder *json; /* inside the top object */
    GString *text;
} VeilInvocation;

/* A table of settings, and where its struct lies in the command's own. */
typedef struct {
    const VeilSetting *settings;
    size_t offset;
} VeilOptionGroup;

/* An option that names a file to write, and how an earlier result starts: see base/replace.h. */
typedef struct {
    const char *option;
    const char *start; /* NULL if the command itself checks the kind of file */
    gboolean (*names_folder)(const char *path); /* if so, the command checks it; may be NULL */
} VeilOutputOption;

enum {
    VEIL_MAX_OPTION_GROUPS = 8,
    VEIL_MAX_OUTPUTS = 6
};

typedef struct {
    const char *name;
    const char *usage;   /* what follows the name, such as "TABLE" */
    const char *summary; /* marked with N_() */
    guint min_operands;
    guint max_operands;
    size_t options_size;
    VeilOptionGroup groups[VEIL_MAX_OPTION_GROUPS];
    VeilOutputOption outputs[VEIL_MAX_OUTPUTS]; /* checked before `run`, by cli/destinations.h */
    /* VEIL_ERROR_USAGE gives exit status 2, a stop 130, and any other error 1. */
    gboolean (*run)(VeilInvocation *invocation, VeilJob *job, GError **error);
} VeilCommand;
