/* Many containers ask a child how wide it must be at the height on offer. A wrapped label finds
 * that by setting its text at a dozen widths, which holds the main loop for up to a quarter of a
 * second. Text here takes its height from its width, never the reverse, so the answer is not
 * wanted. */
#pragma once

/* From now on, labels give the same widths at any height. Call it once, after GTK has started. */
void veil_label_widths_ignore_height(void);
