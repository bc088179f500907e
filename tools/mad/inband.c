// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/mad/inband.h"

#include <endian.h>
#include <errno.h>
#include <poll.h>

#include "service/inband/server.h"
#include "service/inband/table.h"
#include "rmpp/umad/ibrmpp-umad.h"
#include "record/json.h"
#include "tools/cli/command.h"
#include "tools/mad/local.h"
#include "tools/cli/process.h"

/* In ms. The SM resends more often than this for as long as it lives. */
#define SILENCE 3000
#define RESPONSE_TIME 500
#define LEAST_PAUSE 100
#define MOST_PAUSE 500

/* How long it goes on beginning new tries. */
#define PATIENCE (10 * TG_SEC)

/* Outcomes of a try, besides the status of an answer. */
enum {
	NO_SM = -1,
	NO_ANSWER = -2,
	BROKEN_OFF = -3,
	PLAIN_SIMULATOR = -4,
	FAILED = -5, /* and this has been said */
};

struct query {
	struct tg_local port;
	struct ibrmpp_umad *transport;
	uint64_t key;
	uint8_t *answer;
	size_t length;
};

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
	struct ibrmpp_endpoint *endpoint;

	if (error == -ENOTSUP)
		tg_fail("on ibsim, --inband needs RMPP: run both OpenSM and this under ibsim-rmpp");
	else if (error)
		tg_fail("cannot use management class 0x%02x on %s port %d: %s", TG_INBAND_CLASS,
			options.ca, options.port, g_strerror(-error));
	if (error)
		return false;
	endpoint = ibrmpp_umad_endpoint(query->transport);
	ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_TOTAL_TIME, TG_INBAND_TOTAL_TIME / TG_MSEC);
	return true;
}

/*
 * An SM on plain umad2sim would crash on our class. The layer, like Linux, itself refuses an SA
 * request of a version that no agent has; without it OpenSM gets the request, and says otherwise.
 */
static int check_simulated_sm(struct tg_local *port)
{
	union tg_mad mad =
		tg_mad_new(UMAD_CLASS_SUBN_ADM, UMAD_METHOD_GET, UMAD_ATTR_CLASS_PORT_INFO);

	mad.hdr.class_version = 1;
	if (!tg_local_call(port, &mad))
		return NO_ANSWER;
	return be16toh(mad.hdr.status) == UMAD_STATUS_ATTR_NOT_SUPPORTED ? 0 : PLAIN_SIMULATOR;
}

static int send_request(struct query *query)
{
	const struct tg_local_state *state = &query->port.state;
	const struct ibrmpp_umad_path path = {
		.qpn = 1, .lid = state->sm_lid, .sl = state->sm_sl, .pkey_index = state->pkey_index
	};
	const struct ibrmpp_send_options options = { .response_time = RESPONSE_TIME,
						     .retries = SILENCE / RESPONSE_TIME - 2 };
	uint8_t request[IBRMPP_MAD_SIZE];
	struct ibrmpp_address to;

	ibrmpp_umad_make_address(&to, &path);
	tg_inband_make_request(request, g_random_int(), query->key);
	return ibrmpp_umad_send(query->transport, &to, request, sizeof(request), &options);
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

static int await_answer(struct query *query)
{
	struct ibrmpp_event event = { .message = NULL };
	int result;

	do {
		free(event.message);
		result = next_event(query->transport, &event);
		if (result <= 0)
			return BROKEN_OFF;
	} while (event.type != IBRMPP_EVENT_RESPONSE && event.type != IBRMPP_EVENT_FAILED);

	free(query->answer);
	query->answer = event.message;
	query->length = event.length;
	if (event.type == IBRMPP_EVENT_FAILED)
		return event.error == -ETIMEDOUT && !event.status ? NO_ANSWER : BROKEN_OFF;
	result = tg_inband_parse_answer(query->answer, query->length);
	if (result >= 0)
		return result;
	tg_fail("LID %u answered with something else than a table", query->port.state.sm_lid);
	return FAILED;
}

static int ask(struct query *query)
{
	int error;

	if (!tg_local_refresh(&query->port))
		return query->port.broken ? FAILED : NO_SM;
	if (query->port.simulated && (error = check_simulated_sm(&query->port)))
		return error;
	error = send_request(query);
	if (!error)
		return await_answer(query);
	tg_fail("cannot send the request: %s", g_strerror(-error));
	return FAILED;
}

/* These pass with a failover, or when another client has been served. */
static bool may_pass(int outcome)
{
	return outcome == NO_ANSWER || outcome == BROKEN_OFF || outcome == TG_INBAND_BUSY ||
	       outcome == TG_INBAND_NOT_MASTER;
}

static int ask_patiently(struct query *query)
{
	const tg_time until = tg_after(tg_monotonic_now(), PATIENCE);

	while (open_transport(query)) {
		const int outcome = ask(query);

		ibrmpp_umad_close(query->transport);
		if (!may_pass(outcome) || tg_monotonic_now() >= until)
			return outcome;
		g_usleep(g_random_int_range(LEAST_PAUSE, MOST_PAUSE) * 1000UL);
	}
	return FAILED;
}

static const char *cause_of(int outcome, uint64_t key)
{
	switch (outcome) {
	case NO_ANSWER:
		return "does not answer; it may be down, or this port cut off from it (try sminfo)";
	case BROKEN_OFF:
		return "broke off in the middle of the table";
	case PLAIN_SIMULATOR:
		return "runs on ibsim without RMPP; start it under ibsim-rmpp";
	case TG_INBAND_BUSY:
		return "is busy with other requests for the table; try again later";
	case TG_INBAND_BAD_VERSION:
		return "serves another version of the table; use the trapguard that it runs";
	case TG_INBAND_OFF:
		return "does not serve the table; it needs the plugin, with trapguard.inband=yes";
	case TG_INBAND_WRONG_KEY:
		return key ? "refused the key; --sa-key must be the sa_key of its opensm.conf" :
			     "wants the SA key; give the sa_key of its opensm.conf with --sa-key";
	case TG_INBAND_NOT_MASTER:
		return "is not the master, and no other has taken this port over";
	default:
		return NULL;
	}
}

static void say_why(const struct query *query, int outcome)
{
	const char *cause = cause_of(outcome, query->key);
	const unsigned int lid = query->port.state.sm_lid;

	if (outcome == NO_SM)
		tg_fail("%s port %d knows of no SM; is its link up, and does one run?",
			query->port.ca, query->port.number);
	else if (cause)
		tg_fail("the SM at LID %u %s", lid, cause);
	else if (outcome != FAILED)
		tg_fail("the SM at LID %u refused with status 0x%04x", lid, outcome);
}

static void add_row(void *rows, const struct tg_record *row)
{
	json_array_append_new(rows, tg_record_json(row));
}

static json_t *read_rows(const struct query *query, uint32_t *omitted)
{
	json_t *rows = json_array();
	const char *fault =
		tg_table_read(query->answer + TG_INBAND_HEADERS, query->length - TG_INBAND_HEADERS,
			      add_row, rows, omitted);

	if (fault) {
		tg_fail("cannot read the table from LID %u: %s", query->port.state.sm_lid, fault);
		json_decref(rows);
		return NULL;
	}
	if (*omitted)
		tg_note("the table was cut at its size limit, and lacks %u ports; "
			"the SM's socket has them all",
			*omitted);
	return rows;
}

json_t *tg_inband_fetch(uint64_t key, uint32_t *omitted)
{
	struct query query = { .key = key };
	json_t *rows = NULL;
	int outcome;

	if (!tg_local_open(&query.port, &(struct tg_local_user){ 0 }))
		return NULL;
	outcome = ask_patiently(&query);
	tg_local_close(&query.port);
	if (outcome == TG_INBAND_OK)
		rows = read_rows(&query, omitted);
	else
		say_why(&query, outcome);
	free(query.answer);
	return rows;
}
