/* GTK measures wrapped labels in two ways that hold the main loop for up to a quarter of a second.
 * To find a width for a given height it sets the text at a dozen widths, though text here takes its
 * height from its width. And to find the least width it sets the text one letter to a line. */
#pragma once

/* Spares every label both from now on. Call it once, after GTK has started. */
void veil_label_widths_simplify(void);
