// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/serve/inband.h"

#include <errno.h>
#include <fcntl.h>
#include <infiniband/umad.h>
#include <infiniband/umad_types.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "service/inband/server.h"
#include "rmpp/umad/simulator.h"
#include "service/clock.h"
#include "service/thread.h"

#define RAW_SEGMENTS 0 /* as an RMPP version: the kernel's RMPP could not be paced */
#define READS_AT_ONCE 256 /* so that a flood does not put transfers off */

_Static_assert(sizeof(ib_mad_addr_t) <= sizeof(((struct ibrmpp_address *)0)->route),
	       "an address must fit the route");

struct port {
	int id;
	int agent;
	struct tg_inband_server *server;
};

/* Room for libibumad's header, whose size is known only at run time, and one MAD. */
union buffer {
	ib_user_mad_t umad;
	uint64_t words[(sizeof(ib_user_mad_t) + IBRMPP_MAD_SIZE) / sizeof(uint64_t)];
};

/* Without the subnet lock, as the SA reads them: a flood of requests must not contend for it. */
static struct tg_inband_terms read_terms(void *context)
{
	struct tg_inband *inband = context;

	return (struct tg_inband_terms){
		.master = inband->osm->subn.sm_state == IB_SMINFO_STATE_MASTER,
		.key = cl_ntoh64(inband->osm->subn.opt.sa_key),
	};
}

/* A table that stopping cuts short is never transmitted. */
static size_t read_ports(void *context, uint32_t *cursor, struct tg_record *rows, size_t room)
{
	struct tg_inband *inband = context;

	return inband->stopping ?
		       0 :
		       inband->backend->ports(inband->backend->context, cursor, rows, room);
}

/* A packet that the port refuses counts as lost. */
static void transmit(const struct port *port, const struct ibrmpp_address *to, const uint8_t *mad)
{
	union buffer buffer = { .words = { 0 } };

	memcpy(&buffer.umad.addr, to->route, sizeof(buffer.umad.addr));
	buffer.umad.addr.qkey = cl_hton32(UMAD_QKEY); /* Linux does not tell the sender's */
	memcpy(umad_get_mad(&buffer), mad, IBRMPP_MAD_SIZE);
	umad_send(port->id, port->agent, &buffer, IBRMPP_MAD_SIZE, 0, 0);
}

/* Returns 0, or an errno value: EAGAIN if nothing has arrived. */
static int receive(const struct port *port)
{
	union buffer buffer = { .words = { 0 } };
	uint8_t refusal[IBRMPP_MAD_SIZE];
	struct ibrmpp_address from = { 0 };
	int length = IBRMPP_MAD_SIZE;

	errno = 0;
	if (umad_recv(port->id, &buffer, &length, 0) < 0)
		return errno ? errno : EIO;
	from.lid = cl_ntoh16(buffer.umad.addr.lid);
	from.qpn = cl_ntoh32(buffer.umad.addr.qpn);
	memcpy(from.route, &buffer.umad.addr, sizeof(buffer.umad.addr));
	if (!buffer.umad.status && tg_inband_server_feed(port->server, &from, umad_get_mad(&buffer),
							 length, refusal, tg_now()))
		transmit(port, &from, refusal);
	return 0;
}

/* ppoll(), since the simulator replaces poll(). */
static void wait_for_work(const struct port *port, int stop_fd)
{
	const tg_time deadline = tg_inband_server_deadline(port->server);
	const tg_time span = tg_since(deadline, tg_now());
	const struct timespec limit = { (time_t)(span / TG_SEC), (long)(span % TG_SEC) };
	struct pollfd fds[] = { { umad_get_fd(port->id), POLLIN, 0 }, { stop_fd, POLLIN, 0 } };

	ppoll(fds, 2, deadline == TG_NEVER ? NULL : &limit, NULL);
}

/* Returns 0 once it is told to stop, or an errno value. */
static int serve(const struct tg_inband *inband, const struct port *port)
{
	while (!inband->stopping) {
		struct ibrmpp_packet packet;
		int error = 0;

		wait_for_work(port, inband->stop_fd);
		for (int i = 0; i < READS_AT_ONCE && !error; i++)
			error = receive(port);
		if (error && error != EAGAIN && error != EINTR)
			return error;
		while (!inband->stopping && tg_inband_server_take(port->server, &packet, tg_now()))
			transmit(port, &packet.to, packet.mad);
	}
	return 0;
}

static int serve_on(struct tg_inband *inband, struct port *port)
{
	const struct tg_inband_source source = { inband, read_terms, read_ports };
	uint8_t oui[3] = { TG_INBAND_OUI >> 16, TG_INBAND_OUI >> 8 & 0xff, TG_INBAND_OUI & 0xff };
	long methods[16 / sizeof(long)] = { 1L << TG_INBAND_GET };
	int error;

	fcntl(umad_get_fd(port->id), F_SETFD, FD_CLOEXEC);
	port->agent = umad_register_oui(port->id, TG_INBAND_CLASS, RAW_SEGMENTS, oui, methods);
	if (port->agent < 0)
		return EADDRINUSE;
	port->server = tg_inband_server_new(&source);
	if (!port->server)
		return ENOMEM;
	osm_log(&inband->osm->log, OSM_LOG_INFO, "trapguard: in-band: serving on class 0x%02x\n",
		TG_INBAND_CLASS);
	error = serve(inband, port);
	tg_inband_server_free(port->server);
	return error;
}

static void give_up(struct tg_inband *inband, const char *cause)
{
	tg_backend_say(inband->backend, TG_EVENT_ERROR,
		       "no in-band service until OpenSM restarts: %s", cause);
}

static void *run(void *context)
{
	struct tg_inband *inband = context;
	const umad_port_t *own = &inband->osm->p_vendor->umad_port;
	struct port port = { 0 };
	int error;

	/* There a second port would share OpenSM's descriptor, and take its MADs. */
	if (tg_is_plain_simulator()) {
		give_up(inband, "on ibsim, OpenSM must run under ibsim-rmpp");
		return NULL;
	}
	port.id = umad_open_port(own->ca_name, own->portnum);
	error = port.id < 0 ? -port.id : serve_on(inband, &port);
	if (port.id >= 0)
		umad_close_port(port.id);
	if (error == EADDRINUSE)
		give_up(inband, "cannot register class 0x30; does another program serve it here?");
	else if (error)
		give_up(inband, strerror(error));
	return NULL;
}

void tg_inband_follow(struct tg_inband *inband)
{
	struct tg_options options;
	int error;

	if (inband->tried)
		return;
	inband->tried = true;
	inband->backend->options(inband->backend->context, &options);
	if (!options.inband)
		return;
	inband->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (inband->stop_fd < 0) {
		give_up(inband, strerror(errno));
		return;
	}
	error = tg_thread_start(&inband->thread, "tg-inband", run, inband);
	inband->running = !error;
	if (error) {
		close(inband->stop_fd);
		give_up(inband, strerror(error));
	}
}

void tg_inband_stop(struct tg_inband *inband)
{
	if (!inband->running)
		return;
	inband->stopping = true;
	eventfd_write(inband->stop_fd, 1);
	pthread_join(inband->thread, NULL);
	close(inband->stop_fd);
}
