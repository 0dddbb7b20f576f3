/* The one check of every file that a command is about to write. */
#pragma once

#include "cli/command.h"

/* The operands, the recipe, the ledger, and every other option whose placeholder is FILE, TABLE,
 * COHORT, COLLECTION, MODEL or PROJECT. */
GStrv veil_invocation_list_inputs(const VeilInvocation *invocation, const VeilCommand *command);

/* Gives each of the command's `outputs` to veil_check_replaceable() with those inputs, and refuses
 * two that name one file. */
gboolean veil_invocation_check_destinations(const VeilInvocation *invocation,
                                            const VeilCommand *command, GError **error);
