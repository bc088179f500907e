/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Tells what stands in for the kernel. Inline, so that libibrmpp need not export it. */
#ifndef RMPP_UMAD_SIMULATOR_H
#define RMPP_UMAD_SIMULATOR_H

#include <link.h>
#include <stdbool.h>
#include <string.h>

static inline int tg_library_is_named(struct dl_phdr_info *library, size_t size, void *name)
{
	(void)size;
	return strstr(library->dlpi_name, name) != NULL;
}

/* ibsim hands a MAD of an unknown class to an SM at that port, and umad2sim crashes on it. */
static inline bool tg_is_simulator(void)
{
	return dl_iterate_phdr(tg_library_is_named, "libumad2sim");
}

/* Whether this process runs on ibsim's umad2sim without our RMPP layer. */
static inline bool tg_is_plain_simulator(void)
{
	return tg_is_simulator() && !dl_iterate_phdr(tg_library_is_named, "libibsim-rmpp");
}

#endif
