/* The calls that are Linux's or glibc's own. A port to another system implements these. */
#pragma once

#include <glib.h>

/* Call it before the first thread starts. */
void veil_system_start(void);

/* The path of the running program, or NULL. */
char *veil_system_dup_program_path(void);

/* Bytes that the machine, or the container that we run in, can still give. Infinite if unknown. */
double veil_system_get_free_memory(void);

/* In bytes: the cap that `ulimit -v` sets, infinite if there is none, and how much is mapped. */
double veil_system_get_address_cap(void);
double veil_system_get_mapped_size(void);

/* Makes the calling thread give way to the main one. */
void veil_system_lower_thread_priority(void);

/* Locks an open file or folder until it is closed. FALSE only if someone else holds it, so that
 * work goes on where the file system has no locks. */
gboolean veil_system_try_lock(int descriptor);

/* Fails with EEXIST in errno if `target` exists. */
gboolean veil_system_rename_if_absent(const char *path, const char *target);

/* `bytes` may hold zeros. */
gboolean veil_system_has_text(const void *bytes, size_t length, const char *text);

/* As strcmp(), but runs of digits compare as numbers. The same in every locale. */
int veil_system_compare_names(const char *left, const char *right);

/* As lgamma(), but safe in threads. */
double veil_system_log_gamma(double x);
