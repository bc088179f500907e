/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Tells a bad cable by its serial number, so that its replacement shows, and its return in another
 * port.
 */
#ifndef CABLE_MODULES_H
#define CABLE_MODULES_H

#include "cable/tables.h"

/* Why they are to be read now. It is not asked again. */
enum tg_module_need tg_modules_take_need(const struct tg_ledger *ledger,
					 struct tg_known_cable *known);

void tg_modules_observe(struct tg_ledger *ledger, const struct tg_known_cable *known,
			unsigned int side, enum tg_module_need need,
			const struct tg_figures *figures, tg_time now);

#endif
