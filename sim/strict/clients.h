/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The sockets that programs take for ibsim's. Nothing here waits for a client. */
#ifndef SIM_STRICT_CLIENTS_H
#define SIM_STRICT_CLIENTS_H

#include "sim/strict/model.h"

struct tg_sim_client {
	struct tg_sim_port *port; /* NULL for a free slot */
	unsigned int slot;
	uint64_t serial; /* tells it from the slot's earlier owners */
	uint32_t id;
	int fd;
	bool is_sm;
	GQueue backlog;
};

/* Returns the control socket. */
int tg_clients_listen(const char *sockname);
/* Answers one control message. `drain` is called for a client that is about to leave. */
void tg_clients_control(void (*drain)(struct tg_sim_client *client));

/* NULL for a free slot. */
struct tg_sim_client *tg_client(unsigned int slot);
/* NULL if that client has left, even if another has its slot. */
struct tg_sim_client *tg_client_by_serial(unsigned int slot, uint64_t serial);
/* Frees the slot of one that has not said goodbye. */
void tg_client_evict(struct tg_sim_client *client);
/* False if the client has gone. */
bool tg_client_send(struct tg_sim_client *client, const struct tg_datagram *datagram);
bool tg_client_flush(struct tg_sim_client *client);
bool tg_client_receive(struct tg_sim_client *client, struct tg_datagram *datagram);

/* Sends the answer once it is as old as the node's delay, whatever that is by then. */
void tg_delays_send(const struct tg_sim_node *node, struct tg_sim_client *client,
		    const struct tg_datagram *answer, const struct tg_datagram *failure,
		    gint64 now);
/* Sends those that are due, or their failure if the node is off. Returns when the next is due. */
gint64 tg_delays_release(gint64 now);

#endif
