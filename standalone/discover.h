/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * One discovery by libibnetdisc, and the form in which its process hands the result to ours. Both
 * are the same program.
 */
#ifndef STANDALONE_DISCOVER_H
#define STANDALONE_DISCOVER_H

#include <stdio.h>

#include "fabric/subnet.h"

struct tg_discover_request {
	char ca[32];
	int port;
	uint64_t m_key;
};

/* Reads a request on standard input, and writes to standard output. Returns the exit code. */
int tg_discover_main(void);

/* NULL if it is cut short. */
struct tg_subnet *tg_discover_read(FILE *result);

#endif
