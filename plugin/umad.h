/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A libibumad port of our own, on OpenSM's port: OpenSM's threads, MAD pool and table of pending
 * MADs never see its traffic. A packet that it refuses counts as lost.
 */
#ifndef PLUGIN_UMAD_H
#define PLUGIN_UMAD_H

#include "plugin/osm/osm.h"

#include "rmpp/ibrmpp.h"
#include "trap/time.h"

struct tg_umad {
	osm_opensm_t *osm;
	int id;
	int agent; /* for the in-band class */
	int sa_agent; /* a client, which takes no requests from OpenSM's */
	int smp_agent;
	uint32_t tid;
};

struct tg_arrival {
	enum {
		TG_ARRIVED_NOTHING,
		TG_ARRIVED_MAD,
		TG_ARRIVED_MASTER, /* `from` is the other SM that the port has as its master */
	} kind;
	struct ibrmpp_address from;
	uint8_t mad[IBRMPP_MAD_SIZE];
	size_t length;
};

struct tg_own_port {
	uint16_t lid;
	uint16_t pkey_index; /* of the default partition */
};

/* What a master has last given OpenSM's port, from sysfs, or zeros. Only once that is bound. */
struct tg_own_port tg_umad_read_port(osm_opensm_t *osm);

/* Returns 0, or an errno value: EADDRINUSE if the class is taken. */
int tg_umad_open(struct tg_umad *port, osm_opensm_t *osm);
void tg_umad_close(const struct tg_umad *port);

/* Until something arrives, `wake_fd` is readable, or the deadline. */
void tg_umad_wait(const struct tg_umad *port, int wake_fd, tg_time deadline);

/* Returns 0, or an errno value: EAGAIN if nothing has arrived. */
int tg_umad_receive(const struct tg_umad *port, struct tg_arrival *arrival);
void tg_umad_transmit(const struct tg_umad *port, const struct ibrmpp_packet *packet);

/* Asks the port itself where its master is, since a standby's topology is out of date. */
void tg_umad_ask_for_master(struct tg_umad *port);

#endif
