/* How long the main loop is held: whatever its thread does between two polls. */
#pragma once

/* Forgets the stalls so far. */
void veil_stalls_watch(void);

/* Prints the longest since then beside its target, and starts again. */
void veil_stalls_report(const char *work);

/* Starts afresh too, but keeps the stall so far for one report of all that were set aside. */
void veil_stalls_set_aside(void);
void veil_stalls_report_aside(const char *work);
