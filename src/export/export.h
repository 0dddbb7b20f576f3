/* A released model as one file that works without Graphveil. It holds the model file's contents and
 * nothing else, so it is as safe to share. */
#pragma once

#include "release/released.h"

typedef enum {
    VEIL_EXPORT_CALCULATOR, /* a web page, in the user's language */
    VEIL_EXPORT_PYTHON,
    VEIL_EXPORT_R,
    VEIL_EXPORT_FORMAT_COUNT
} VeilExportFormat;

/* How each of them starts: see base/replace.h. */
#define VEIL_EXPORT_START "(?:<!DOCTYPE html>\\n<!-- |\"\"\"|# )A model released with Graphveil\\."

/* Such as ".html". */
const char *veil_export_format_suffix(VeilExportFormat format);
/* For people, such as "Python scorer". */
const char *veil_export_format_title(VeilExportFormat format);

/* Fails, naming the possible suffixes, unless `path` ends in one. */
gboolean veil_export_format_for_path(const char *path, VeilExportFormat *format, GError **error);

/* The caller frees it. */
char *veil_export_to_text(const VeilReleased *released, VeilExportFormat format);

/* Takes the format from the suffix. */
gboolean veil_export_save(const VeilReleased *released, const char *path, GError **error);
