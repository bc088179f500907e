// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The functions of libibumad that the layer replaces, with the results that they have on Linux. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/pkeys.h"
#include "sim/pump.h"
#include "sim/traffic.h"

/* How long a sender waits for a simulator that takes no packets, in ms. */
#define SEND_TIME 30000

static int with_errno(int result)
{
	if (result < 0)
		errno = -result;
	return result;
}

/* Registered after umad2sim's own handler, which leaves the simulator, and so run before it. */
static void drain_at_exit(void)
{
	atexit(tg_pump_drain);
}

int umad_open_port(const char *ca_name, int portnum)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	__typeof__(umad_open_port) *next = dlsym(RTLD_NEXT, "umad_open_port");
	/* This checks the names, has umad2sim attach, and settles what umad_size() returns. */
	int fd = next(ca_name, portnum);

	if (fd >= 0)
		close(fd);
	if (!tg_pump_settings()) {
		tg_complain("this process is not attached to ibsim; is libumad2sim.so preloaded?");
		return with_errno(-ENODEV);
	}
	if (fd < 0)
		return fd;
	/* The call also keeps libibumad linked, for a program that loads it only with dlopen(). */
	if (umad_size() != sizeof(struct ib_user_mad))
		return with_errno(-EOPNOTSUPP);
	pthread_once(&once, drain_at_exit);
	tg_pump_lock();
	fd = tg_inbox_open();
	tg_pump_unlock();
	return with_errno(fd);
}

/* umad2sim shows the P_Keys as they were when the program attached. */
int umad_get_port(const char *ca_name, int portnum, umad_port_t *port)
{
	__typeof__(umad_get_port) *next = dlsym(RTLD_NEXT, "umad_get_port");
	const int error = next(ca_name, portnum, port);

	if (error || !tg_pump_settings())
		return error;
	tg_pkeys_refresh();
	for (unsigned int i = 0; i < port->pkeys_size; i++)
		port->pkeys[i] = tg_pkey_at(i);
	return 0;
}

static struct tg_agent *find_agent(int portid, int id)
{
	struct tg_agent *agent = tg_agent_by_id(id);

	return agent && agent->inbox == tg_inbox_find(portid) ? agent : NULL;
}

int umad_close_port(int portid)
{
	struct tg_inbox *inbox;

	tg_pump_drain();
	tg_pump_lock();
	for (int id = 0; id < TG_MAX_AGENTS; id++)
		if (find_agent(portid, id))
			tg_agent_remove(tg_agent_by_id(id));
	inbox = tg_inbox_find(portid);
	if (inbox)
		tg_inbox_close(inbox);
	tg_pump_unlock();
	return with_errno(inbox ? 0 : -EINVAL);
}

static int add_agent(int portid, const struct umad_reg_attr *attr)
{
	const struct tg_settings *settings = tg_pump_settings();
	struct tg_inbox *inbox;
	int id;

	tg_pump_lock();
	inbox = tg_inbox_find(portid);
	id = inbox && settings ? tg_agent_add(inbox, attr, settings->ack_time) : -EINVAL;
	tg_pump_unlock();
	return with_errno(id);
}

/* The older calls return -EPERM whatever the cause, which is in errno. */
static int add_old_agent(int portid, struct umad_reg_attr *attr, const long *method_mask)
{
	int id;

	for (unsigned int method = 0; method_mask && method < 128; method++)
		if ((unsigned long)method_mask[method / LONG_BIT] >> method % LONG_BIT & 1)
			attr->method_mask[method / 64] |= 1ULL << method % 64;
	id = add_agent(portid, attr);
	return id < 0 ? -EPERM : id;
}

int umad_register(int portid, int mgmt_class, int mgmt_version, uint8_t rmpp_version,
		  long method_mask[16 / sizeof(long)])
{
	struct umad_reg_attr attr = {
		.mgmt_class = mgmt_class,
		.mgmt_class_version = mgmt_version,
		.oui = UMAD_OPENIB_OUI,
		.rmpp_version = rmpp_version,
	};

	return add_old_agent(portid, &attr, method_mask);
}

int umad_register_oui(int portid, int mgmt_class, uint8_t rmpp_version, uint8_t oui[3],
		      long method_mask[16 / sizeof(long)])
{
	struct umad_reg_attr attr = {
		.mgmt_class = mgmt_class,
		.mgmt_class_version = 1,
		.oui = oui[0] << 16 | oui[1] << 8 | oui[2],
		.rmpp_version = rmpp_version,
	};

	if (mgmt_class < UMAD_CLASS_VENDOR_RANGE2_START ||
	    mgmt_class > UMAD_CLASS_VENDOR_RANGE2_END)
		return with_errno(-EINVAL);
	return add_old_agent(portid, &attr, method_mask);
}

/* Unlike the rest, this returns a positive errno value. */
int umad_register2(int port_fd, struct umad_reg_attr *attr, uint32_t *agent_id)
{
	int id;

	if (!attr || !agent_id || attr->oui >> 24)
		return EINVAL;
	if (attr->flags & ~UMAD_USER_RMPP) {
		attr->flags = UMAD_USER_RMPP;
		return EINVAL;
	}
	id = add_agent(port_fd, attr);
	if (id < 0)
		return -id;
	*agent_id = id;
	return 0;
}

int umad_unregister(int portid, int agentid)
{
	struct tg_agent *agent;

	tg_pump_drain();
	tg_pump_lock();
	agent = find_agent(portid, agentid);
	if (agent)
		tg_agent_remove(agent);
	tg_pump_unlock();
	return with_errno(agent ? 0 : -EINVAL);
}

static int send_locked(int portid, const struct ib_user_mad *umad, int length)
{
	struct tg_agent *agent;
	int error;

	if (!tg_pump_wait_for_room(SEND_TIME))
		return -ENOBUFS;
	agent = find_agent(portid, umad->agent_id);
	if (!agent || length < 0)
		return -EINVAL;
	error = tg_traffic_send(agent, umad, length, tg_now());
	tg_pump_update();
	return error;
}

/* Returns -EIO whatever the cause, which is in errno. */
int umad_send(int portid, int agentid, void *umad, int length, int timeout_ms, int retries)
{
	struct ib_user_mad *header = umad;
	int error;

	header->agent_id = agentid;
	header->timeout_ms = timeout_ms;
	header->retries = retries;
	if (header->addr.qpn)
		tg_pkeys_refresh();
	tg_pump_lock();
	error = send_locked(portid, header, length);
	tg_pump_unlock();
	return with_errno(error) ? -EIO : 0;
}

int umad_poll(int portid, int timeout_ms)
{
	int ready = tg_wait(portid, POLLIN, timeout_ms);

	if (ready < 0)
		return -EIO;
	return ready ? 0 : with_errno(-ETIMEDOUT);
}

static int take(int portid, void *umad, int *length)
{
	struct tg_inbox *inbox;
	int result;

	tg_pump_lock();
	inbox = tg_inbox_find(portid);
	if (inbox && tg_inbox_needs_pkeys(inbox)) {
		tg_pump_unlock();
		tg_pkeys_refresh();
		tg_pump_lock();
		inbox = tg_inbox_find(portid);
	}
	result = inbox ? tg_inbox_take(inbox, umad, length) : -EBADF;
	tg_pump_unlock();
	return with_errno(result);
}

int umad_recv(int portid, void *umad, int *length, int timeout_ms)
{
	uint64_t end = timeout_ms > 0 ? tg_now() + timeout_ms : 0;
	int result;

	if (!umad || !length || *length < 0)
		return with_errno(-EINVAL);
	/* OpenSM ends its receiver by cancelling it, and under a flood it might never wait. */
	pthread_testcancel();
	while ((result = take(portid, umad, length)) == -EAGAIN && timeout_ms) {
		uint64_t now = tg_now();

		result = umad_poll(portid, timeout_ms < 0 ? -1 : end > now ? (int)(end - now) : 0);
		if (result)
			break;
	}
	return result;
}
