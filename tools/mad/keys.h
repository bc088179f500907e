/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Where a command that queries nodes gets its keys. */
#ifndef TOOLS_MAD_KEYS_H
#define TOOLS_MAD_KEYS_H

#include "standalone/keys.h"
#include "tools/cli/options.h"

/* --m-key, --m-key-file and --keys. */
extern const struct tg_option_group tg_key_options;

/* Files that were named must be readable. Of the usual ones, a failure is only told. */
void tg_keys_from_options(struct tg_keys *keys);

#endif
