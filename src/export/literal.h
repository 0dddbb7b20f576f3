/* Data as the source code of another language. It is plain ASCII without “<”, so no text in it can
 * end a string or a script, or depend on the reader's locale. */
#pragma once

#include <json-glib/json-glib.h>

typedef struct VeilSyntax VeilSyntax;

extern const VeilSyntax veil_syntax_javascript;
extern const VeilSyntax veil_syntax_python;
extern const VeilSyntax veil_syntax_r;

/* The rest of a statement that assigns the object. The caller frees it. */
char *veil_literal_write(JsonObject *object, const VeilSyntax *syntax);
