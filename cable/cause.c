// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/cause.h"

#include <stddef.h>

#define NAME(id, name, ...) #name,

const char *tg_cause_name(unsigned int cause)
{
	static const char *const names[TG_CAUSES] = { "traps", TG_CAUSE_TABLE(NAME) };

	return cause < TG_CAUSES ? names[cause] : NULL;
}

const char *tg_suspect_name(unsigned int suspect)
{
	static const char *const names[] = { "", "switch", "setting" };

	return suspect <= TG_SUSPECT_SETTING ? names[suspect] : NULL;
}
