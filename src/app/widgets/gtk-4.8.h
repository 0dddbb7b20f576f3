/* What GTK 4.8 gets wrong about screen readers, popovers and the focus. It is mended through the
 * signals and properties of the widgets in this program's windows; no class is changed. */
#pragma once

/* Looks after every window that opens from now on. Does nothing under GTK 4.12 or later. */
void veil_gtk_4_8_mend_windows(void);
