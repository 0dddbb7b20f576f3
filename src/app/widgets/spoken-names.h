/* Mends the names that GTK 4.8 gives a screen reader: it says mnemonics' underscores, says a name
 * twice, and calls the parts of its own widgets by their class. */
#pragma once

/* From now on, for each widget as it comes on show. Call it once, after GTK has started. */
void veil_spoken_names_mend(void);
