/* A lesson's text is plain, but for {name}, a computed value, and [words|term] or [term], which
 * lead to the glossary. "{{" and "[[" stand for the brackets themselves. */
#pragma once

#include "lesson/glossary.h"

typedef struct {
    char *text; /* of a value, its name */
    gboolean is_value;
    const VeilTerm *term; /* may be NULL */
} VeilTextPiece;

/* Of VeilTextPiece. Fails on an open bracket or an unknown term. */
GArray *veil_lesson_text_split(const char *text, GError **error);
