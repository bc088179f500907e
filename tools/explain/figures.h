/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A port's own figures, in words and as JSON. */
#ifndef TOOLS_EXPLAIN_FIGURES_H
#define TOOLS_EXPLAIN_FIGURES_H

#include "tools/print/writer.h"
#include "trap/bit-errors.h"

/* Each is empty if there is nothing to say. */
struct tg_text
tg_module_text(const struct tg_module *module); /* its vendor, part and serial number */
struct tg_text tg_gauges_text(const struct tg_module *module, bool only_beyond);
struct tg_text tg_rates_text(const struct tg_bit_errors *errors);
struct tg_text tg_reasons_text(const struct tg_figures *figures);

/* All of those, as sentences. */
struct tg_text tg_figures_text(const struct tg_figures *figures);

/* Null if nothing was read. */
json_t *tg_figures_json(const struct tg_figures *figures);

#endif
