/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The cables that `trapguard explain` is to explain. After a failure this does not return. */
#ifndef TOOLS_SCAN_SUBJECTS_H
#define TOOLS_SCAN_SUBJECTS_H

#include "tools/explain/explanation.h"

struct tg_subjects {
	GArray *rows; /* struct tg_record; the caller frees them */
	enum tg_watcher watcher;
	struct tg_status status;
	bool live; /* there is a fabric, and not only a dump */
};

/* Those of these ports, or every bad one if there are none. Counters are read `interval` apart. */
void tg_subjects_find(struct tg_subjects *subjects, char *const *ports, tg_time interval);

#endif
