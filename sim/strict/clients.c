// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/clients.h"

#include <err.h>
#include <errno.h>
#include <unistd.h>

#include "sim/strict/ibsim.h"

/* One of ibsim's slots stays free, for tg_ibsim_send_from(). */
#define MAX_CLIENTS (TG_SLOTS - 1)
#define MAX_BACKLOG 65536

static struct tg_sim_client clients[TG_SLOTS];
static const char *base;
static int control_fd;

int tg_clients_listen(const char *sockname)
{
	base = sockname;
	return control_fd = tg_bind(tg_address(base, "ctl", -1));
}

struct tg_sim_client *tg_client(unsigned int slot)
{
	return slot < TG_SLOTS && clients[slot].port ? &clients[slot] : NULL;
}

struct tg_sim_client *tg_client_by_serial(unsigned int slot, uint64_t serial)
{
	struct tg_sim_client *client = tg_client(slot);

	return client && client->serial == serial ? client : NULL;
}

static void forget(struct tg_sim_client *client)
{
	if (client->is_sm)
		client->port->is_sm = false;
	while (client->backlog.length)
		g_free(g_queue_pop_head(&client->backlog));
	close(client->fd);
	client->port = NULL;
}

void tg_client_evict(struct tg_sim_client *client)
{
	tg_ibsim_console("X %u", client->slot);
	forget(client);
}

bool tg_client_flush(struct tg_sim_client *client)
{
	const struct tg_datagram *next;

	while ((next = g_queue_peek_head(&client->backlog))) {
		if (send(client->fd, next, sizeof(*next), MSG_DONTWAIT | MSG_NOSIGNAL) >= 0) {
			g_free(g_queue_pop_head(&client->backlog));
		} else if (errno == EAGAIN) {
			break;
		} else {
			tg_client_evict(client);
			return false;
		}
	}
	return true;
}

bool tg_client_send(struct tg_sim_client *client, const struct tg_datagram *datagram)
{
	struct tg_datagram *copy;

	if (client->backlog.length == MAX_BACKLOG)
		return true;
	copy = g_new(struct tg_datagram, 1);
	*copy = *datagram;
	g_queue_push_tail(&client->backlog, copy);
	return client->backlog.length > 1 || tg_client_flush(client);
}

bool tg_client_receive(struct tg_sim_client *client, struct tg_datagram *datagram)
{
	ssize_t size;

	while ((size = recv(client->fd, datagram, sizeof(*datagram), MSG_DONTWAIT | MSG_TRUNC)) >=
	       0)
		if (size == sizeof(*datagram))
			return true;
	return false;
}

/* Returns how many are left. A client whose ID a newcomer has taken is dead too. */
static unsigned int evict_dead(uint32_t new_id)
{
	unsigned int count = 0;

	for (struct tg_sim_client *client = clients; client < clients + TG_SLOTS; client++) {
		if (client->port && (client->id == new_id ||
				     !tg_connect(client->fd, tg_address(base, "in", client->id))))
			tg_client_evict(client);
		count += client->port != NULL;
	}
	return count;
}

static void add(uint32_t id, const struct tg_control *reply)
{
	static uint64_t serial;
	struct tg_sim_node *node = tg_node_find(reply->connect.node);
	const unsigned int slot = reply->connect.id;

	clients[slot] = (struct tg_sim_client){ .port = &node->ports[!node->is_switch],
						.slot = slot,
						.serial = ++serial,
						.id = id,
						.fd = tg_bind(tg_address(base, "out", slot)) };
	if (!tg_connect(clients[slot].fd, tg_address(base, "in", id)))
		tg_client_evict(&clients[slot]);
}

static void admit(struct tg_control *control)
{
	const uint32_t id = control->connect.id;

	control->slot = 0;
	control->connect.node[TG_NAME_SIZE - 1] = '\0';
	if (evict_dead(id) == MAX_CLIENTS) {
		warnx("refused client %u: there are %d already", id, MAX_CLIENTS);
		control->type = TG_CONTROL_ERROR;
	} else if (tg_ibsim_control(control)) {
		add(id, control);
	}
}

static void pass_on(struct tg_sim_client *client, struct tg_control *control)
{
	if (!client) {
		if (control->type != TG_CONTROL_DISCONNECT)
			control->type = TG_CONTROL_ERROR;
		return;
	}
	tg_ibsim_control(control);
	if (control->type == TG_CONTROL_SET_ISSM)
		client->is_sm = client->port->is_sm = control->is_sm;
	else if (control->type == TG_CONTROL_DISCONNECT)
		forget(client);
}

void tg_clients_control(void (*drain)(struct tg_sim_client *client))
{
	struct tg_address from = { .size = sizeof(from.un) };
	struct tg_control control;

	if (recvfrom(control_fd, &control, sizeof(control), MSG_DONTWAIT,
		     (struct sockaddr *)&from.un, &from.size) != sizeof(control) ||
	    control.magic != TG_CONTROL_MAGIC)
		return;
	if (control.type == TG_CONTROL_DISCONNECT && tg_client(control.slot))
		drain(tg_client(control.slot));
	if (control.type == TG_CONTROL_CONNECT)
		admit(&control);
	else
		pass_on(tg_client(control.slot), &control);
	sendto(control_fd, &control, sizeof(control), MSG_DONTWAIT, (struct sockaddr *)&from.un,
	       from.size);
}
