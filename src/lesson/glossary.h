/* Every technical term of the window and the lessons, each explained in one sentence. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;  /* as a lesson writes it */
    const char *title; /* this and `sentence` are marked with N_() */
    const char *sentence;
} VeilTerm;

/* NULL past the last; NULL for an unknown name. */
const VeilTerm *veil_term_at(guint index);
const VeilTerm *veil_term_find(const char *name);

/* Of the VeilTerms in which every word of `query` occurs, in any case: first those that have them
 * in the title, and within that by the user's alphabet. An empty query gives all. */
GPtrArray *veil_glossary_search(const char *query);
