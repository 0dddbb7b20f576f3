/* Who pays for privacy, for a terminal. */
#pragma once

#include "who-pays/who-pays.h"

/* A table of the answer's points and groups, and what it shows. */
void veil_text_append_who_pays(GString *text, const VeilWhoPays *answer);
