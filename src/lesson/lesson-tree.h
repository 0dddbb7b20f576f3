/* A lesson's XML as a tree that remembers its lines. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;
    guint line;
    GStrv attributes;
    GStrv values;
    GString *text; /* with every run of white space as one space, and none at either end */
    GPtrArray *children;
} VeilLessonNode;

/* The top element. Errors name `file` and the line. */
VeilLessonNode *veil_lesson_tree_read(const char *file, GBytes *bytes, GError **error);
void veil_lesson_node_free(VeilLessonNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilLessonNode, veil_lesson_node_free)

/* NULL if it has no such attribute. */
const char *veil_lesson_node_get(const VeilLessonNode *node, const char *attribute);
