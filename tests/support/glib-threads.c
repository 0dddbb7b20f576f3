/* Tells the thread sanitizer how GLib orders threads. GLib is not instrumented and locks with bare
 * futexes, so the sanitizer would call every guarded access a race. Each function here stands in
 * front of GLib's own, and declares the order that it promises and no more. */
#include <glib.h>

#ifdef __SANITIZE_THREAD__

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>
#include <stdlib.h>

#define REAL(name)                                                                                 \
    ({                                                                                             \
        static void *found_;                                                                       \
        if (__atomic_load_n(&found_, __ATOMIC_RELAXED) == NULL)                                    \
            __atomic_store_n(&found_, dlsym(RTLD_NEXT, #name), __ATOMIC_RELAXED);                  \
        (__typeof__(&name))__atomic_load_n(&found_, __ATOMIC_RELAXED);                             \
    })

/* What GLib frees is suppressed, so our own calls go around it. */
void g_free(gpointer mem)
{
    free(mem);
}

/* ---- Locks ---- */

void g_mutex_lock(GMutex *mutex)
{
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_cond_wait)(cond, mutex);
    __tsan_acquire(mutex);
}

/* ---- Doing something once. The macros in front of these load the same addresses. ---- */

gboolean(g_once_init_enter)(volatile void *location)
{
    const gboolean is_first = REAL(g_once_init_enter)(location);
    __tsan_acquire((void *)location);
    return is_first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    REAL(g_once_init_leave)(location, result);
}

typedef struct {
    GOnce *once;
    GThreadFunc func;
    gpointer argument;
} Once;

static gpointer run_once(gpointer data)
{
    const Once *call = data;
    gpointer result = call->func(call->argument);
    __tsan_release((void *)&call->once->status);
    return result;
}

gpointer g_once_impl(GOnce *once, GThreadFunc func, gpointer arg)
{
    gpointer result = REAL(g_once_impl)(once, run_once, &(Once){once, func, arg});
    __tsan_acquire((void *)&once->status);
    return result;
}

/* ---- Counted references: the last owner comes after all the others ---- */

static _Thread_local GDestroyNotify clear_box;

static void acquire_and_clear(gpointer box)
{
    __tsan_acquire(box);
    if (clear_box != NULL)
        clear_box(box);
}

void g_atomic_rc_box_release_full(gpointer mem_block, GDestroyNotify clear_func)
{
    clear_box = clear_func;
    __tsan_release(mem_block);
    REAL(g_atomic_rc_box_release_full)(mem_block, acquire_and_clear);
}

void g_atomic_rc_box_release(gpointer mem_block)
{
    g_atomic_rc_box_release_full(mem_block, NULL);
}

gboolean g_atomic_ref_count_dec(gatomicrefcount *arc)
{
    __tsan_release(arc);
    const gboolean was_last = REAL(g_atomic_ref_count_dec)(arc);
    if (was_last)
        __tsan_acquire(arc);
    return was_last;
}

/* ---- Pools: a task comes after its push, and before the pool's end ---- */

typedef struct {
    GFunc func;
    gpointer data;
} Pool;

static void run_task(gpointer task, gpointer data)
{
    __tsan_acquire(task);
    Pool *pool = data;
    pool->func(task, pool->data);
    __tsan_release(pool);
}

GThreadPool *g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive,
                               GError **error)
{
    Pool *pool = g_memdup2(&(Pool){func, user_data}, sizeof *pool);
    return REAL(g_thread_pool_new)(run_task, pool, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error)
{
    __tsan_release(data);
    return REAL(g_thread_pool_push)(pool, data, error);
}

void g_thread_pool_free(GThreadPool *pool, gboolean immediate, gboolean wait_)
{
    g_assert_true(wait_);
    Pool *own = pool->user_data;
    REAL(g_thread_pool_free)(pool, immediate, wait_);
    __tsan_acquire(own);
    g_free(own);
}

#endif
