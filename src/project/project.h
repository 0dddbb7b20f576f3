/* A project: a cohort and its findings in one SQLite file. docs/formats.md gives the format. */
#pragma once

#include "project/findings.h"

#define VEIL_PROJECT_SUFFIX ".graphveil"

typedef struct {
    VeilFindings findings; /* its cohort is NULL if only made-up patients were studied */
    GKeyFile *view;        /* the window's page and forms, unchecked; empty if there were none */
} VeilProject;

/* Whether `path` is meant to be a project, by its name or its first bytes. It may be damaged. */
gboolean veil_project_is_at(const char *path);

/* Whatever goes wrong, a file that was at `path` stays whole. One that is not a project, or is a
 * newer one, is never replaced. `view` may be NULL. */
gboolean veil_project_save(const VeilFindings *findings, GKeyFile *view, const char *path,
                           VeilJob *job, GError **error);

/* Refuses a newer or damaged file by name. It never writes, to the file or beside it. */
VeilProject *veil_project_load(const char *path, VeilJob *job, GError **error);

/* Refuses, before any work is done, a path that veil_project_add() would refuse. */
gboolean veil_project_check_addable(const char *path, VeilJob *job, GError **error);

/* Merges `found` into the project at `path`, or makes one. A project of other patients is kept
 * under another name, which the caller gets in `set_aside` and frees. */
gboolean veil_project_add(const VeilFindings *found, const char *path, char **set_aside,
                          VeilJob *job, GError **error);

void veil_project_free(VeilProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilProject, veil_project_free)
