/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The latest events, numbered from 1. Whoever adds one never waits for a reader: each reader has
 * its own place, and one that falls too far behind skips ahead.
 */
#ifndef SERVICE_HISTORY_H
#define SERVICE_HISTORY_H

#include "cable/event.h"

#define TG_HISTORY_SIZE 8192

struct tg_history;

struct tg_history *tg_history_new(void);
void tg_history_free(struct tg_history *history);

void tg_history_add(struct tg_history *history, const struct tg_event *event);

/* `hear` is called for each event and each nudge, on any thread, and must not block. */
void tg_history_listen(struct tg_history *history, void (*hear)(void *context), void *context);
void tg_history_unlisten(struct tg_history *history, const void *context);

/* For news that is no event. */
void tg_history_nudge(struct tg_history *history);

/* The number of the latest event, or 0. */
uint64_t tg_history_latest(struct tg_history *history);

/*
 * Copies the oldest event that is still kept and has a number above `after`, or returns false. Its
 * `number` shows how many were missed.
 */
bool tg_history_next(struct tg_history *history, uint64_t after, struct tg_event *event);

#endif
