/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The latest events, numbered from 1. Whoever adds one never waits for a reader: each reader has
 * its own place, and one that falls too far behind skips ahead.
 */
#ifndef SERVICE_RECENT_H
#define SERVICE_RECENT_H

#include "cable/event.h"

#define TG_RECENT_EVENTS 8192

struct tg_recent;

/* NULL without memory. free() it. */
struct tg_recent *tg_recent_new(void);

void tg_recent_add(struct tg_recent *recent, const struct tg_event *event);

/* `notify` is called for each event and each nudge, on any thread, and must not block. */
void tg_recent_listen(struct tg_recent *recent, void (*notify)(void *context), void *context);
void tg_recent_unlisten(struct tg_recent *recent, const void *context);

/* Calls the listeners for a change that is not an event. */
void tg_recent_nudge(struct tg_recent *recent);

/* The number of the latest event, or 0. */
uint64_t tg_recent_latest(struct tg_recent *recent);

/*
 * Copies the oldest event that is still kept and has a number above `after`, or returns false. Its
 * `number` shows how many were missed.
 */
bool tg_recent_next(struct tg_recent *recent, uint64_t after, struct tg_event *event);

#endif
