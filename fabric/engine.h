/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What has to be known of OpenSM's routing engines. */
#ifndef FABRIC_ENGINE_H
#define FABRIC_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

#define TG_MOST_ENGINES 16
#define TG_ENGINE_NAME_SIZE 32

/* How an engine chooses its routes. */
enum tg_method {
	TG_METHOD_UNKNOWN,
	TG_METHOD_SHORTEST, /* minhop and sssp */
	TG_METHOD_DOR,
	TG_METHOD_UPDN,
	TG_METHOD_DNUP,
	TG_METHOD_FTREE,
	TG_METHOD_FILE,
	TG_METHOD_LAYERED, /* dfsssp and nue */
	TG_METHOD_LASH,
	TG_METHOD_TORUS,
};

struct tg_engine {
	char name[TG_ENGINE_NAME_SIZE];
	char configured[TG_ENGINE_NAME_SIZE]; /* the first in the configuration, if any */
	/* That of the engine in use, and then of those that OpenSM would fall back on. */
	uint8_t methods[TG_MOST_ENGINES];
	unsigned int count;
	bool has_root_file;
	bool connect_roots;
	bool tuned; /* by a file of weights, ids, port orders or the like */
};

/* Whether its tables may be changed. The others' freedom from deadlock rests on SLs. */
static inline bool tg_engine_takes_detours(const struct tg_engine *engine)
{
	return engine->methods[0] >= TG_METHOD_SHORTEST && engine->methods[0] <= TG_METHOD_FILE;
}

/* Whether it avoids links itself, if they are marked unhealthy. */
static inline bool tg_engine_takes_marks(const struct tg_engine *engine)
{
	return engine->methods[0] == TG_METHOD_LAYERED;
}

#endif
