// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Two endpoints ask and answer each other over a channel that loses, duplicates and reorders. */
#include <errno.h>

#include "tests/unit/rmpp-wire.h"
#include "tests/unit/seeded.h"

#define EXCHANGES 24
#define MEMORY (4 * 1024 * 1024)
#define STEPS 2000000

struct weather {
	unsigned int loss, duplication; /* percent */
	unsigned int delay; /* the most, in ms */
	bool harsh; /* transfers may fail */
};

struct send {
	uint8_t *message;
	size_t length;
	unsigned int started, ended, succeeded, arrived;
};

struct flight {
	uint64_t arrival, order;
	unsigned int side;
	uint8_t mad[IBRMPP_MAD_SIZE];
};

struct run {
	gconstpointer random;
	struct weather weather;
	struct ibrmpp_endpoint *sides[2];
	GSequence *flights;
	uint64_t now, order;
	/* By TID, then request or response. A request goes from side TID % 2. */
	struct send sends[EXCHANGES][2];
	bool awaited[EXCHANGES];
};

static const struct ibrmpp_address addresses[2] = { { .qpn = 1, .lid = 1 },
						    { .qpn = 1, .lid = 2 } };

static int by_arrival(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer unused)
{
	const struct flight *a = left, *b = right;

	if (a->arrival != b->arrival)
		return a->arrival < b->arrival ? -1 : 1;
	return a->order < b->order ? -1 : 1;
}

static void transmit(struct run *run, unsigned int side, const uint8_t *mad)
{
	int copies = 1 + (tg_test_below(run->random, 100) < run->weather.duplication);

	while (copies--) {
		struct flight flight = { .order = run->order++, .side = side };

		if (tg_test_below(run->random, 100) < run->weather.loss)
			continue;
		flight.arrival = run->now + 1 + tg_test_below(run->random, run->weather.delay + 1);
		memcpy(flight.mad, mad, IBRMPP_MAD_SIZE);
		/* The kernel claims the upper half of the TID in all but responses. */
		if (!(mad[AT_METHOD] & RESPONSE_BIT))
			put32(flight.mad, AT_TID_HIGH, 0xa0 + side);
		g_sequence_insert_sorted(run->flights,
					 memcpy(g_malloc(sizeof(flight)), &flight, sizeof(flight)),
					 by_arrival, NULL);
	}
}

static void compose(struct run *run, struct send *send, uint8_t class, uint8_t method, uint32_t tid)
{
	size_t header = header_of(class), room = IBRMPP_MAD_SIZE - header;
	unsigned int kind = tg_test_below(run->random, 5);

	send->length = header + room * tg_test_below(run->random, kind == 1 ? 3 : 200);
	if (kind > 2)
		send->length += tg_test_below(run->random, room);
	if (kind == 0)
		send->length = IBRMPP_MAD_SIZE;
	send->message = g_malloc(send->length);
	fill_message(send->message, send->length, class, method, tid);
	send->message[AT_FLAGS] = kind ? ACTIVE : 0;
}

static void start(struct run *run, unsigned int side, struct send *send, bool await)
{
	struct ibrmpp_send_options options = { send, await ? 5000 : 0, 7 };

	g_assert_cmpint(ibrmpp_send(run->sides[side], &addresses[!side], send->message,
				    send->length, &options, run->now),
			==, 0);
	send->started++;
}

static void arrive(struct run *run, unsigned int side, const struct ibrmpp_event *event)
{
	const uint8_t *message = event->message;
	uint32_t tid = get32(message, AT_TID);
	bool is_response = message[AT_METHOD] & RESPONSE_BIT;
	struct send *send, *response;

	g_assert_cmpuint(tid, <, EXCHANGES);
	send = &run->sends[tid][is_response];
	response = &run->sends[tid][1];
	g_assert_cmpuint(event->length, ==, send->length);
	g_assert_true(same_message(message, send->message, send->length));
	if (event->type == IBRMPP_EVENT_RESPONSE)
		g_assert_true(event->user == &run->sends[tid][0]);
	send->arrived++;
	if (!is_response && run->awaited[tid] && response->started == response->ended) {
		memcpy(response->message + AT_TID_HIGH, message + AT_TID_HIGH, 4);
		start(run, side, response, false);
	}
}

static void handle(struct run *run, unsigned int side, const struct ibrmpp_event *event)
{
	struct send *send = event->user;

	if (event->type == IBRMPP_EVENT_RECEIVED || event->type == IBRMPP_EVENT_RESPONSE)
		arrive(run, side, event);
	if (event->error) {
		g_assert_true(event->error == -ETIMEDOUT || event->error == -ECONNABORTED ||
			      (run->weather.harsh && event->error == -EPROTO));
	}
	if (event->type == IBRMPP_EVENT_RECEIVED || event->type == IBRMPP_EVENT_RECEIVE_FAILED)
		return;
	g_assert_cmpuint(++send->ended, <=, send->started);
	send->succeeded += event->type != IBRMPP_EVENT_FAILED;
}

static void drain(struct run *run, unsigned int side)
{
	struct ibrmpp_packet packet;
	struct ibrmpp_event event;

	for (;;) {
		while (ibrmpp_take_packet(run->sides[side], &packet, run->now))
			transmit(run, !side, packet.mad);
		if (!ibrmpp_take_event(run->sides[side], &event))
			return;
		handle(run, side, &event);
		free(event.message);
	}
}

/* Does whatever is due next. False once nothing is. */
static bool step(struct run *run)
{
	GSequenceIter *first = g_sequence_get_begin_iter(run->flights);
	struct flight *flight = g_sequence_iter_is_end(first) ? NULL : g_sequence_get(first);
	unsigned int side = ibrmpp_deadline(run->sides[1]) < ibrmpp_deadline(run->sides[0]);
	uint64_t deadline = ibrmpp_deadline(run->sides[side]);

	if (flight && flight->arrival <= deadline) {
		side = flight->side;
		run->now = flight->arrival;
		ibrmpp_feed(run->sides[side], &addresses[!side], flight->mad, IBRMPP_MAD_SIZE,
			    run->now);
		g_sequence_remove(first);
	} else if (deadline != IBRMPP_NEVER) {
		run->now = MAX(run->now, deadline);
		ibrmpp_expire(run->sides[side], run->now);
	} else {
		return false;
	}
	drain(run, side);
	return true;
}

static void check_exchange(const struct run *run, unsigned int tid)
{
	const struct send *request = &run->sends[tid][0], *response = &run->sends[tid][1];
	bool reliable = request->message[AT_FLAGS] & ACTIVE;

	g_assert_cmpuint(request->ended, ==, 1);
	g_assert_cmpuint(response->ended, ==, response->started);
	if (request->succeeded && reliable)
		g_assert_cmpuint(request->arrived, >=, 1);
	if (run->weather.harsh)
		return;
	if (reliable && !run->awaited[tid])
		g_assert_cmpuint(request->arrived, ==, 1);
	/* A plain answer to an RMPP request is sent only once, so loss can defeat it. */
	if (!run->weather.loss || !reliable || !run->awaited[tid] || response->message[AT_FLAGS])
		g_assert_cmpuint(request->succeeded, ==, 1);
}

/* With room for one transfer, a message as large as all the memory is accepted. */
static void check_idle(struct ibrmpp_endpoint *endpoint, uint64_t now)
{
	g_autofree uint8_t *message = g_malloc0(MEMORY);

	fill_message(message, 56, SA, REQUEST, EXCHANGES);
	g_assert_cmpint(ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_TRANSFERS, 1), ==, 0);
	g_assert_cmpint(ibrmpp_send(endpoint, addresses, message, MEMORY, NULL, now), ==, 0);
}

static void simulate(gconstpointer random, struct weather weather)
{
	static const uint8_t classes[] = { SA, DEVICE, VENDOR };
	struct run run = { .random = random,
			   .weather = weather,
			   .flights = g_sequence_new(g_free) };

	for (int side = 0; side < 2; side++) {
		g_assert_cmpint(ibrmpp_endpoint_new(&run.sides[side]), ==, 0);
		ibrmpp_set_limit(run.sides[side], IBRMPP_LIMIT_MEMORY, MEMORY);
		if (weather.harsh)
			ibrmpp_set_limit(run.sides[side], IBRMPP_LIMIT_WINDOW,
					 1 + tg_test_below(random, 64));
	}
	for (unsigned int tid = 0; tid < EXCHANGES; tid++) {
		uint8_t class = classes[tg_test_below(random, 3)];

		compose(&run, &run.sends[tid][0], class, REQUEST, tid);
		compose(&run, &run.sends[tid][1], class, RESPONSE, tid);
		run.awaited[tid] = tg_test_below(random, 3);
		start(&run, tid % 2, &run.sends[tid][0], run.awaited[tid]);
		drain(&run, tid % 2);
	}
	for (unsigned int steps = 0; step(&run); steps++)
		g_assert_cmpuint(steps, <, STEPS);
	for (unsigned int tid = 0; tid < EXCHANGES; tid++) {
		check_exchange(&run, tid);
		g_free(run.sends[tid][0].message);
		g_free(run.sends[tid][1].message);
	}
	for (int side = 0; side < 2; side++) {
		check_idle(run.sides[side], run.now);
		ibrmpp_endpoint_free(run.sides[side]);
	}
	g_sequence_free(run.flights);
}

static void disorder_alone_fails_nothing(gconstpointer random)
{
	simulate(random, (struct weather){ .duplication = 30, .delay = 50 });
}

static void five_percent_loss_is_overcome(gconstpointer random)
{
	simulate(random, (struct weather){ .loss = 5, .duplication = 5, .delay = 5 });
}

static void any_channel_gives_the_message_or_a_failure(gconstpointer random)
{
	struct weather weather = { .harsh = true };

	weather.loss = tg_test_below(random, 70);
	weather.duplication = tg_test_below(random, 50);
	weather.delay = 1u << tg_test_below(random, 15);
	simulate(random, weather);
}

int main(int argc, char **argv)
{
	unsigned int seeds;

	g_test_init(&argc, &argv, NULL);
	seeds = g_test_thorough() ? 500 : 10;
	tg_test_add_seeded("/channel/disorder", disorder_alone_fails_nothing, seeds);
	tg_test_add_seeded("/channel/loss", five_percent_loss_is_overcome, seeds);
	tg_test_add_seeded("/channel/harsh", any_channel_gives_the_message_or_a_failure, 3 * seeds);
	return g_test_run();
}
