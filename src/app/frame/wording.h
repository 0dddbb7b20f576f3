/* The core's messages name the options of the command line, which the window does not have. */
#pragma once

/* `message` without them, or with the window's names for them. The caller frees it. */
char *veil_reword_for_window(const char *message);
