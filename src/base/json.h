/* Shorthands that add a named member to a JsonBuilder. */
#pragma once

#include <json-glib/json-glib.h>

/* A value that is not finite becomes null. */
void veil_json_add_number(JsonBuilder *json, const char *name, double value);
void veil_json_add_count(JsonBuilder *json, const char *name, guint64 count);
void veil_json_add_flag(JsonBuilder *json, const char *name, gboolean flag);
/* NULL becomes null. */
void veil_json_add_text(JsonBuilder *json, const char *name, const char *text);
/* `texts` ends in NULL; NULL itself gives an empty array. */
void veil_json_add_texts(JsonBuilder *json, const char *name, const char *const *texts);
void veil_json_add_null(JsonBuilder *json, const char *name);

/* Close these with json_builder_end_object() and json_builder_end_array(). */
void veil_json_begin_object(JsonBuilder *json, const char *name);
void veil_json_begin_array(JsonBuilder *json, const char *name);

/* JSON-GLib 1.6 writes 1e-08 as 1e-08.0, which is not JSON. Stored documents hold such numbers. */
void veil_json_mend_exponents(GString *text);

/* The finished document. The caller frees it. */
char *veil_json_to_text(JsonBuilder *json, gboolean indented);
