/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What is kept from a requester whose key is not secret. See docs/inband.md. */
#ifndef SERVICE_INBAND_PRIVACY_H
#define SERVICE_INBAND_PRIVACY_H

#include "cable/record.h"

/* False for 0, and for OpenSM's default in either byte order: opensm.conf mentions both. */
bool tg_is_secret_key(uint64_t key);

/* Takes out what operators wrote, and who they are. */
void tg_remove_notes(struct tg_record *row);

#endif
