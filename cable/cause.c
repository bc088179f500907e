// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/cause.h"

#include <stddef.h>

#include "trap/text.h"

#define NAME(id, name, ...) #name,

TG_DEFINE_NAMES(tg_cause_name, "traps", TG_CAUSE_TABLE(NAME));
TG_DEFINE_NAMES(tg_suspect_name, "", "switch", "setting");

TG_DEFINE_NAMES(tg_outage_name, "", "cable", "switch", "host", "maintenance");
