/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A cable's marks as a picture, in SVG. The page has the styles of its classes. */
#ifndef TOOLS_REPORT_TIMELINE_H
#define TOOLS_REPORT_TIMELINE_H

#include "tools/report/ranking.h"

/* `marks` may be NULL. */
void tg_timeline_print(const GArray *marks, tg_time from, tg_time until);

#endif
