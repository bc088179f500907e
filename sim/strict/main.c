// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * `ibsim-rmpp --strict`: stands between the clients and an ibsim of its own, and makes the fabric
 * as unforgiving as hardware. One thread, which waits for ibsim and never for a client.
 */
#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/strict/commands.h"
#include "sim/strict/clients.h"
#include "sim/strict/model.h"
#include "sim/strict/ibsim.h"
#include "sim/strict/links.h"
#include "sim/strict/relay.h"
#include "sim/strict/traps.h"

#define EXIT_USAGE 2
#define MAX_SOCKNAME 80
/* Datagrams from one client, before the others have their turn. */
#define BATCH 16
/* More than a socket holds. */
#define ALL_UNREAD 4096

enum {
	CONTROL = TG_SLOTS,
	CONSOLE,
	WATCHED
};

static void usage(void)
{
	errx(EXIT_USAGE, "usage: ibsim-rmpp --strict [-Insv] [-L|-M|-N|-P|-S NUMBER]... TOPOLOGY");
}

/* Returns those for ibsim, which must stay local, and leave its console to us. */
static char **read_arguments(int argc, char **argv, bool *console)
{
	GPtrArray *passed = g_ptr_array_new();
	int option;

	opterr = 0;
	while ((option = getopt(argc, argv, "InsvL:M:N:P:S:")) != -1) {
		if (option == '?')
			usage();
		if (option == 'n')
			*console = false;
		else
			g_ptr_array_add(passed, g_strdup_printf("-%c", option));
		if (strchr("LMNPS", option))
			g_ptr_array_add(passed, g_strdup(optarg));
	}
	if (optind != argc - 1)
		usage();
	g_ptr_array_add(passed, g_strdup("--"));
	g_ptr_array_add(passed, g_strdup(argv[optind]));
	g_ptr_array_add(passed, NULL);
	return (char **)g_ptr_array_free(passed, FALSE);
}

/* Does what is due, and returns the milliseconds until more is. */
static int run_timers(void)
{
	const gint64 now = g_get_monotonic_time();
	const gint64 trained = tg_links_finish_training(now);
	const gint64 resend = tg_traps_resend(now);
	const gint64 answer = tg_delays_release(now);
	const gint64 question = tg_relay_ask_again(now);
	const gint64 next = MIN(MIN(trained, resend), MIN(answer, question));

	tg_relay_traps();
	return next == TG_NEVER ? -1 : (next - now + 999) / 1000;
}

static void watch_clients(struct pollfd *fds)
{
	for (unsigned int slot = 0; slot < TG_SLOTS; slot++) {
		const struct tg_sim_client *client = tg_client(slot);

		fds[slot].fd = client ? client->fd : -1;
		fds[slot].events = POLLIN | (client && client->backlog.length ? POLLOUT : 0);
	}
}

static void serve_clients(const struct pollfd *fds)
{
	for (unsigned int slot = 0; slot < TG_SLOTS; slot++) {
		struct tg_sim_client *client = tg_client(slot);

		if (client && fds[slot].revents && tg_client_flush(client))
			tg_relay_from(client, BATCH);
	}
}

static void drain(struct tg_sim_client *client)
{
	tg_relay_from(client, ALL_UNREAD);
}

static void serve(struct pollfd *fds)
{
	const int timeout = run_timers();

	watch_clients(fds);
	if (poll(fds, WATCHED, timeout) <= 0)
		return;
	serve_clients(fds);
	if (fds[CONTROL].revents)
		tg_clients_control(drain);
	tg_relay_traps();
	if (fds[CONSOLE].revents && !tg_console_read())
		fds[CONSOLE].fd = -1;
}

int main(int argc, char **argv)
{
	const char *sockname = getenv("IBSIM_SOCKNAME") ?: "sim";
	struct pollfd fds[WATCHED];
	bool console = true;
	char **arguments;

	/* ibsim writes there too, and would cut into a line that came in pieces. */
	setlinebuf(stderr);
	program_invocation_short_name = "ibsim-rmpp";
	arguments = read_arguments(argc, argv, &console);
	if (strlen(sockname) > MAX_SOCKNAME)
		errx(EXIT_USAGE, "IBSIM_SOCKNAME is longer than %d bytes", MAX_SOCKNAME);
	tg_ibsim_start(sockname, arguments);
	g_strfreev(arguments);
	tg_dump_read_all();
	fds[CONTROL] = (struct pollfd){ .fd = tg_clients_listen(sockname), .events = POLLIN };
	fds[CONSOLE] = (struct pollfd){ .fd = console ? STDIN_FILENO : -1, .events = POLLIN };
	fflush(stdout);
	for (;;)
		serve(fds);
}
