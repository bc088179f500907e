/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the dynamic loader would do in OpenSM, found by reading files: we cannot load the plugin. */
#ifndef TOOLS_DOCTOR_LOADER_H
#define TOOLS_DOCTOR_LOADER_H

#include "tools/doctor/process.h"

/* The file that dlopen(name) would open in this OpenSM, or NULL. g_free() it. */
char *tg_loader_find(const struct tg_opensm *opensm, const char *name);

/* The OSM_VERSION that was compiled into a file, such as "OpenSM 3.3.23", or NULL. g_free() it. */
char *tg_built_for(const char *path);

/* Whether two paths are the same, or lead to the same place. */
bool tg_same_file(const char *one, const char *other);

#endif
