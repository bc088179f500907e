// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/ibsim.h"

#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* All slots are connected under this ID, so that one socket receives for them all. */
#define OUR_ID 1
/* The console echoes a comment, between two prompts. No node's name holds a quotation mark. */
#define END_COMMAND "#\"\""
#define END_OF_REPLY "sim> " END_COMMAND "sim> "

static struct {
	char *sockname;
	struct tg_child child;
	int control, data;
	struct tg_address slots[TG_SLOTS];
	GString *reply;
	GQueue traps;
} ibsim;

static bool receive(struct tg_output *output, int flags)
{
	struct sockaddr_un from = { 0 };
	socklen_t size = sizeof(from);

	if (recvfrom(ibsim.data, &output->datagram, sizeof(output->datagram), flags,
		     (struct sockaddr *)&from, &size) < 0)
		return false;
	for (output->slot = 0; output->slot < TG_SLOTS; output->slot++)
		if (!strcmp(from.sun_path + 1, ibsim.slots[output->slot].un.sun_path + 1))
			return true;
	return false;
}

static void keep_trap(const struct tg_output *trap)
{
	struct tg_output *copy = g_new(struct tg_output, 1);

	*copy = *trap;
	g_queue_push_tail(&ibsim.traps, copy);
}

static void collect_traps(void)
{
	struct tg_output trap;

	while (receive(&trap, MSG_DONTWAIT))
		keep_trap(&trap);
}

bool tg_ibsim_take_trap(struct tg_output *trap)
{
	g_autofree struct tg_output *oldest = g_queue_pop_head(&ibsim.traps);

	if (oldest)
		*trap = *oldest;
	return oldest;
}

void tg_ibsim_drop_traps(void)
{
	while (ibsim.traps.length)
		g_free(g_queue_pop_head(&ibsim.traps));
}

/* ibsim spins while our socket is full, so traps are taken while we wait. */
static void read_reply(void)
{
	struct pollfd fds[] = { { ibsim.child.replies, POLLIN, 0 }, { ibsim.data, POLLIN, 0 } };
	char text[65536];
	ssize_t size;

	poll(fds, G_N_ELEMENTS(fds), -1);
	if (fds[0].revents && (size = read(fds[0].fd, text, sizeof(text))) > 0)
		g_string_append_len(ibsim.reply, text, size);
	collect_traps();
}

const char *tg_ibsim_console(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vdprintf(ibsim.child.commands, format, args);
	va_end(args);
	dprintf(ibsim.child.commands, "\n" END_COMMAND "\n");
	g_string_truncate(ibsim.reply, 0);
	while (!g_str_has_suffix(ibsim.reply->str, END_OF_REPLY))
		read_reply();
	return g_string_truncate(ibsim.reply, ibsim.reply->len - strlen(END_OF_REPLY))->str;
}

bool tg_ibsim_control(struct tg_control *control)
{
	control->magic = TG_CONTROL_MAGIC;
	if (control->type == TG_CONTROL_CONNECT)
		control->connect.id = OUR_ID;
	if (send(ibsim.control, control, sizeof(*control), 0) < 0 ||
	    recv(ibsim.control, control, sizeof(*control), 0) < 0)
		err(EXIT_FAILURE, "ibsim's control socket");
	collect_traps();
	return control->type != TG_CONTROL_ERROR;
}

static bool is_bad_route(const struct tg_datagram *datagram)
{
	void *mad = (void *)datagram->mad.bytes;

	return mad_get_field(mad, 0, IB_DRSMP_HOPPTR_F) ||
	       mad_get_field(mad, 0, IB_DRSMP_DIRECTION_F) !=
		       mad_get_field(mad, 0, IB_MAD_RESPONSE_F) ||
	       mad_get_field(mad, 0, IB_DRSMP_DRDLID_F) != TG_PERMISSIVE_LID ||
	       mad_get_field(mad, 0, IB_DRSMP_DRSLID_F) != TG_PERMISSIVE_LID;
}

/* For any other datagram exactly one comes out: itself, its answer, or itself returned. */
static bool is_discarded(const struct tg_datagram *datagram)
{
	const struct umad_hdr *header = &datagram->mad.header;

	return header->base_version != UMAD_BASE_VERSION || header->class_version > 2 ||
	       (header->method & ~UMAD_METHOD_RESP_MASK) == UMAD_METHOD_TRAP_REPRESS ||
	       (header->mgmt_class == UMAD_CLASS_SUBN_DIRECTED_ROUTE && is_bad_route(datagram));
}

bool tg_ibsim_send(unsigned int slot, const struct tg_datagram *datagram, struct tg_output *output)
{
	if (sendto(ibsim.data, datagram, sizeof(*datagram), 0,
		   (struct sockaddr *)&ibsim.slots[slot].un, ibsim.slots[slot].size) < 0)
		err(EXIT_FAILURE, "ibsim's data socket");
	if (is_discarded(datagram))
		return false;
	for (;;) {
		if (!receive(output, 0))
			continue;
		if (tg_attribute(&output->datagram) == tg_attribute(datagram))
			return true;
		keep_trap(output); /* a PortInfo Set can raise trap 144 */
	}
}

void tg_ibsim_send_from(const char *node, const struct tg_datagram *datagram)
{
	struct tg_control control = { .type = TG_CONTROL_CONNECT };
	struct tg_output output;
	unsigned int slot;

	g_strlcpy(control.connect.node, node, TG_NAME_SIZE);
	if (!tg_ibsim_control(&control))
		errx(EXIT_FAILURE, "ibsim has no slot for us");
	slot = control.connect.id;
	if (tg_ibsim_send(slot, datagram, &output) && output.slot != slot)
		keep_trap(&output);
	tg_ibsim_control(&(struct tg_control){ .type = TG_CONTROL_DISCONNECT, .slot = slot });
}

void tg_ibsim_start(const char *sockname, char *const *arguments)
{
	ibsim.sockname = g_strconcat(sockname, "/ibsim", NULL);
	ibsim.control = tg_bind(tg_address(ibsim.sockname, "ctl", OUR_ID));
	ibsim.data = tg_bind(tg_address(ibsim.sockname, "in", OUR_ID));
	for (int slot = 0; slot < TG_SLOTS; slot++)
		ibsim.slots[slot] = tg_address(ibsim.sockname, "out", slot);
	ibsim.reply = g_string_new(NULL);
	ibsim.child = tg_child_start(ibsim.sockname, arguments);
	/* Its banner. By the time that it reads a command, it has bound its sockets. */
	fputs(tg_ibsim_console("%s", ""), stdout);
	if (!tg_connect(ibsim.control, tg_address(ibsim.sockname, "ctl", -1)))
		err(EXIT_FAILURE, "ibsim's control socket");
}
