/* Rewords the library's messages for the window, which has no command-line options. */
#pragma once

/* `message` with options removed, or renamed as in the window. The caller frees it. */
char *veil_reword_for_window(const char *message);

/* The same for the first few of `warnings`, one to a line. */
char *veil_list_warnings_for_window(char *const *warnings);
