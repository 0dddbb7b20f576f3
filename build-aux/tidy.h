/* For clang-tidy alone, which checks every function in the libraries' headers before it throws
 * their findings away. Here most of them become declarations, which saves half of its time. */
#define __GLIB_H_INSIDE__
#include <glib/gmacros.h>

#undef _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS
#define _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS(Type, Parent, cleanup)                                  \
    typedef Type *_GLIB_AUTOPTR_TYPENAME(Type);                                                    \
    void _GLIB_AUTOPTR_FUNC_NAME(Type)(Type * *pointer);

/* Without the processor's intrinsics. */
#define GRAPHENE_SIMD_BENCHMARK
#define GRAPHENE_HAS_SCALAR

#if __has_include(<gtk/gtk.h>)
#include <glib-object.h>

#undef G_DECLARE_FINAL_TYPE
#define G_DECLARE_FINAL_TYPE(Type, prefix, MODULE, NAME, Parent)                                   \
    GType prefix##_get_type(void);                                                                 \
    typedef struct _##Type Type;                                                                   \
    typedef struct {                                                                               \
        Parent##Class parent_class;                                                                \
    } Type##Class;                                                                                 \
    _GLIB_DEFINE_AUTOPTR_CHAINUP(Type, Parent)                                                     \
    Type *MODULE##_##NAME(gpointer object);                                                        \
    gboolean MODULE##_IS_##NAME(gpointer object);
#endif
