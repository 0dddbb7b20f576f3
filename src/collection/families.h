/* The built-in collections, of a hundred graphs each. They are the same every time. */
#pragma once

#include "collection/collection.h"

typedef struct {
    const char *source; /* such as "sample:grid" */
    const char *title;  /* marked with N_() */
    VeilGraph *(*build)(guint index);
} VeilFamily;

/* NULL past the last. */
const VeilFamily *veil_family_at(guint index);

/* Refuses a `source` that names no family. */
VeilCollection *veil_family_open(const char *source, GError **error);
