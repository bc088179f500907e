/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The thread that reads the wire and runs the timers, and the one lock over all of the layer.
 * Nobody blocks while holding the lock, or can be cancelled.
 */
#ifndef SIM_PUMP_H
#define SIM_PUMP_H

#include "sim/datagram.h"
#include "sim/settings.h"

/* 0, or a negative errno value. */
int tg_pump_start(int fd, const struct tg_settings *settings);

/* NULL unless the pump runs in this process. */
const struct tg_settings *tg_pump_settings(void);

void tg_pump_lock(void);
void tg_pump_unlock(void);

/* With the lock: lets go of it until the wire takes packets. False if it does not in time. */
bool tg_pump_wait_for_room(int timeout);

/* With the lock, after a send: tells the thread if it has more to wait for. */
void tg_pump_update(void);

/* Without the lock: gives packets that are still here a moment to leave. */
void tg_pump_drain(void);

/* As poll() on one descriptor, but not through umad2sim, which takes a lock there. */
int tg_wait(int fd, short events, int timeout);

#endif
