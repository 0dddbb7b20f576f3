/* Immutable values that threads share by reference. Make one with g_atomic_rc_box_new0(). */
#pragma once

#include <glib.h>

/* Declares NAME_ref() and NAME_unref(), which accepts NULL, and lets g_autoptr() hold the type. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define VEIL_DECLARE_SHARED(Type, name)                                                            \
    Type *name##_ref(const Type *value);                                                           \
    void name##_unref(Type *value);                                                                \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(Type, name##_unref)

/* `clear` frees the value's parts when the last reference goes; it may be NULL. */
#define VEIL_DEFINE_SHARED(Type, name, clear)                                                      \
    Type *name##_ref(const Type *value)                                                            \
    {                                                                                              \
        return g_atomic_rc_box_acquire((Type *)value);                                             \
    }                                                                                              \
    void name##_unref(Type *value)                                                                 \
    {                                                                                              \
        if (value != NULL)                                                                         \
            g_atomic_rc_box_release_full(value, (GDestroyNotify)(clear));                          \
    }
// NOLINTEND(bugprone-macro-parentheses)
