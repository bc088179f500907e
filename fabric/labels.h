/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a switch's front panel calls its ports. The number of its ports tells the model. */
#ifndef FABRIC_LABELS_H
#define FABRIC_LABELS_H

#include <stdint.h>

#define TG_NDR_PORTS 65

/* The port that has a label such as "12/2", also with the "1/" of a switch's console; or 0. */
unsigned int tg_label_port(const char *label, uint8_t last_port);

#endif
