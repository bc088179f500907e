/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a switch's front panel calls its ports. The number of its ports tells the model. */
#ifndef FABRIC_LABELS_H
#define FABRIC_LABELS_H

#include "fabric/port.h"

#define TG_NDR_PORTS 65
#define TG_LABEL_PARTS 4

/* The numbers between a label's slashes. */
struct tg_label {
	unsigned int count; /* 0 for none */
	unsigned int parts[TG_LABEL_PARTS];
};

struct tg_label_text {
	char str[sizeof("128 (32/2/2)")];
};

/* Of the node that has this port. `vendor` is 0 if it is not known. */
enum tg_panel tg_panel_of(const struct tg_port *port, uint8_t last_port, uint32_t vendor);

/* NULL beyond the last, and empty for one that is not known. */
const char *tg_panel_name(unsigned int value);

/* None if the panel is not known, or if the port has no cage. */
struct tg_label tg_label_of(const struct tg_port *port);

/* The same as text, such as "12/2". */
struct tg_label_text tg_label_text(const struct tg_port *port);

/* The port's number, and then its label if that differs: "24 (12/2)". */
struct tg_label_text tg_numbered_label(const struct tg_port *port);

/* None unless the text is numbers with slashes between them. */
struct tg_label tg_label_parse(const char *text);

/* Both also take the "1/" that a switch's console puts first. The second returns 0 for no port. */
bool tg_label_is_of(const struct tg_label *label, const struct tg_port *port);
unsigned int tg_label_port(const char *text, uint8_t last_port);

#endif
