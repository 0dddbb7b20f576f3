/* Reading JSON from a file. A member that is absent or of another type gives NULL or NaN, never a
 * warning, and so does every member of a NULL object. */
#pragma once

#include <json-glib/json-glib.h>

/* NULL unless the text is one JSON object, nested no more deeply than our formats need. */
JsonObject *veil_json_parse_object(const char *text, gsize length);

/* NaN unless the node, which may be NULL, is a finite number. */
double veil_json_node_get_number(JsonNode *node);

double veil_json_get_number(JsonObject *object, const char *name);
const char *veil_json_get_text(JsonObject *object, const char *name);
JsonObject *veil_json_get_object(JsonObject *object, const char *name);
JsonArray *veil_json_get_array(JsonObject *object, const char *name);

/* NULL unless it is an array of texts alone. The caller frees them. */
GStrv veil_json_dup_texts(JsonObject *object, const char *name);

/* NULL unless the element at that index is an object. */
JsonObject *veil_json_array_get_object(JsonArray *array, guint index);
