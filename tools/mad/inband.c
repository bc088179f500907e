// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/mad/inband.h"

#include <endian.h>
#include <errno.h>
#include <poll.h>

#include "service/inband/server.h"
#include "service/inband/table.h"
#include "rmpp/umad/ibrmpp-umad.h"
#include "tools/cli/name-map.h"
#include "tools/cli/process.h"
#include "tools/mad/open.h"
#include "tools/print/rows.h"

/* In ms. The SM resends more often than this for as long as it lives. */
#define SILENCE 3000
#define RESPONSE_TIME 500
#define LEAST_PAUSE 100
#define MOST_PAUSE 500

/* How long it goes on beginning new tries. */
#define TOTAL_TIMEOUT (10 * TG_SEC)

#define NO_ANSWER "does not answer; it may be down, or this port cut off from it (try sminfo)"
#define NOT_UP "is not up; it has stopped, or is still starting"
#define BROKEN_OFF "broke off in the middle of the table"

struct query {
	struct tg_local port;
	struct ibrmpp_umad *transport;
	uint64_t key;
	uint8_t *answer;
	size_t length;
	struct tg_text failure; /* of the last try */
	unsigned int off_rounds; /* see TG_INBAND_OFF_ROUNDS */
	bool temporary; /* it may pass with a failover, or when another client has been served */
};

static bool fail(struct query *query, struct tg_text failure)
{
	query->failure = failure;
	return false;
}

static bool blame_sm(struct query *query, const char *what, bool temporary)
{
	query->temporary = temporary;
	return fail(query, tg_text("the SM at LID %u %s", query->port.state.sm_lid, what));
}

/* Each try has a transport of its own, so that nothing is left of one that broke off. */
static bool open_transport(struct query *query)
{
	const struct ibrmpp_umad_options options = {
		.ca = query->port.ca,
		.port = query->port.number,
		.mgmt_class = TG_INBAND_CLASS,
		.oui = TG_INBAND_OUI,
	};
	const int error = ibrmpp_umad_open(&query->transport, &options);

	if (error == -ENOTSUP)
		return fail(
			query,
			tg_text("on ibsim, --inband needs RMPP: run both OpenSM and this under ibsim-rmpp"));
	if (error)
		return fail(query,
			    tg_text("cannot use management class 0x%02x on %s port %d: %s",
				    TG_INBAND_CLASS, options.ca, options.port, g_strerror(-error)));
	ibrmpp_set_limit(ibrmpp_umad_endpoint(query->transport), IBRMPP_LIMIT_TOTAL_TIME,
			 TG_INBAND_TOTAL_TIME / TG_MSEC);
	return true;
}

/*
 * An SM on plain umad2sim would crash on our class. The layer, like Linux, itself refuses an SA
 * request of a version that no agent has; without it OpenSM gets the request, and says otherwise.
 */
static bool check_simulated_sm(struct query *query)
{
	union tg_packet mad =
		tg_mad_new(UMAD_CLASS_SUBN_ADM, UMAD_METHOD_GET, UMAD_ATTR_CLASS_PORT_INFO);

	mad.hdr.class_version = 1;
	if (!tg_local_call(&query->port, &mad))
		return blame_sm(query, NO_ANSWER, true);
	return be16toh(mad.hdr.status) == UMAD_STATUS_ATTR_NOT_SUPPORTED ||
	       blame_sm(query, "runs on ibsim without RMPP; start it under ibsim-rmpp", false);
}

static bool send_request(struct query *query)
{
	const struct tg_local_state *state = &query->port.state;
	const struct ibrmpp_umad_path path = {
		.qpn = 1, .lid = state->sm_lid, .sl = state->sm_sl, .pkey_index = state->pkey_index
	};
	const struct ibrmpp_send_options options = { .response_time = RESPONSE_TIME,
						     .retries = SILENCE / RESPONSE_TIME - 2 };
	uint8_t request[IBRMPP_MAD_SIZE];
	struct ibrmpp_address to;
	int error;

	ibrmpp_umad_make_address(&to, &path);
	tg_inband_make_request(request, g_random_int(), query->key);
	error = ibrmpp_umad_send(query->transport, &to, request, sizeof(request), &options);
	return !error || fail(query, tg_text("cannot send the request: %s", g_strerror(-error)));
}

/* As ibrmpp_umad_wait(), but 0 after a silence: RMPP's receiver would wait out its total time. */
static int next_event(struct ibrmpp_umad *transport, struct ibrmpp_event *event)
{
	struct pollfd port = { .fd = ibrmpp_umad_fd(transport), .events = POLLIN };
	uint64_t heard = ibrmpp_umad_now();

	while (ibrmpp_umad_now() - heard < SILENCE) {
		int result;

		if (poll(&port, 1, RESPONSE_TIME / 10) > 0)
			heard = ibrmpp_umad_now();
		result = ibrmpp_umad_wait(transport, event, 0);
		if (result && result != -EINTR)
			return result;
	}
	return 0;
}

static const char *refusal_text(int status, uint64_t key)
{
	switch (status) {
	case TG_INBAND_BUSY:
		return "is busy with other requests for the table; try again later";
	case TG_INBAND_BAD_VERSION:
		return "serves another version of the table; use the trapguard that it runs";
	case TG_INBAND_WRONG_KEY:
		return key ? "refused the key; it must be the sa_key of its opensm.conf" :
			     "wants the SA key; give the sa_key of its opensm.conf with --sa-key-file or --sa-key";
	case TG_INBAND_NOT_MASTER:
		return "is not the master; it is still starting, or no other has taken this port over";
	default:
		return status < 0 ?
			       "answered with something else than a table" :
			       g_intern_string(tg_text("refused with status 0x%04x", status).str);
	}
}

/* Nothing serves the class at the SM's port. Its SA tells whether an SM is up there at all. */
static bool explain_absence(struct query *query)
{
	union tg_packet mad =
		tg_mad_new(UMAD_CLASS_SUBN_ADM, UMAD_METHOD_GET, UMAD_ATTR_CLASS_PORT_INFO);
	const bool up = tg_local_call(&query->port, &mad) && !mad.hdr.status;

	query->off_rounds = up ? query->off_rounds + 1 : 0;
	if (query->off_rounds < TG_INBAND_OFF_ROUNDS)
		return blame_sm(query, NOT_UP, true);
	return blame_sm(query,
			"does not serve the table; it needs the plugin, with trapguard.inband=yes",
			false);
}

static bool await_answer(struct query *query)
{
	struct ibrmpp_event event = { .message = NULL };
	int status;

	do {
		free(event.message);
		if (next_event(query->transport, &event) <= 0)
			return blame_sm(query, BROKEN_OFF, true);
	} while (event.type != IBRMPP_EVENT_RESPONSE && event.type != IBRMPP_EVENT_FAILED);
	free(query->answer);
	query->answer = event.message;
	query->length = event.length;
	if (event.type == IBRMPP_EVENT_FAILED)
		return blame_sm(query,
				event.error == -ETIMEDOUT && !event.status ? NO_ANSWER : BROKEN_OFF,
				true);
	status = tg_inband_parse_answer(query->answer, query->length, TG_INBAND_PORTS);
	if (status == TG_INBAND_OFF)
		return explain_absence(query);
	return status == TG_INBAND_OK ||
	       blame_sm(query, refusal_text(status, query->key),
			status == TG_INBAND_BUSY || status == TG_INBAND_NOT_MASTER);
}

static bool ask(struct query *query)
{
	struct tg_local *port = &query->port;

	query->temporary = false;
	if (!tg_local_refresh(port))
		return fail(query,
			    tg_text("%s port %d knows of no SM; is its link up, and does one run?",
				    port->ca, port->number));
	return (!port->simulated || check_simulated_sm(query)) && send_request(query) &&
	       await_answer(query);
}

static bool ask_patiently(struct query *query)
{
	const tg_time until = tg_after(tg_monotonic_now(), TOTAL_TIMEOUT);

	while (open_transport(query)) {
		const bool answered = ask(query);

		ibrmpp_umad_close(query->transport);
		if (answered || !query->temporary || tg_monotonic_now() >= until)
			return answered;
		g_usleep(g_random_int_range(LEAST_PAUSE, MOST_PAUSE) * 1000UL);
	}
	return false;
}

static void add_row(void *rows, const struct tg_record *row)
{
	struct tg_record named = *row;

	tg_map_rename(&named.end.port);
	tg_map_rename(&named.peer.port);
	g_array_append_val(rows, named);
}

static GArray *read_rows(const struct query *query, struct tg_table_gaps *gaps)
{
	GArray *rows = tg_rows_new();
	const char *fault =
		tg_table_read(query->answer + TG_INBAND_HEADERS, query->length - TG_INBAND_HEADERS,
			      add_row, rows, &gaps->omitted);

	if (fault) {
		tg_note("cannot read the table from LID %u: %s", query->port.state.sm_lid, fault);
		g_array_unref(rows);
		return NULL;
	}
	gaps->filtered = tg_table_is_filtered(query->answer + TG_INBAND_HEADERS);
	if (gaps->filtered)
		tg_note("the SM shows only ports that share a P_Key with this one, as its sa_key is no secret");
	if (gaps->omitted)
		tg_note("the table was cut at its size limit, and lacks %u ports; "
			"the SM's socket has them all",
			gaps->omitted);
	tg_records_keep_worst(rows, SIZE_MAX);
	return rows;
}

GArray *tg_inband_fetch(uint64_t key, struct tg_table_gaps *gaps)
{
	struct query query = { .key = key };
	GArray *rows = NULL;

	if (!tg_local_open(&query.port, &(struct tg_local_user){ 0 }))
		return NULL;
	if (ask_patiently(&query))
		rows = read_rows(&query, gaps);
	else
		tg_note("%s", query.failure.str);
	tg_local_close(&query.port);
	free(query.answer);
	return rows;
}
