/* Quoting users' text for CSV and for a shell, so that it is never run as a formula or command. */
#pragma once

#include <glib.h>

/* Each appends a comma first unless the cell starts a line. End a row with '\n'. */
void veil_csv_append_text(GString *csv, const char *text);
/* NaN leaves the cell empty. */
void veil_csv_append_number(GString *csv, double value);

/* Appends a space and `word`, quoted only if a shell would otherwise change it. */
void veil_command_append(GString *command, const char *word);
