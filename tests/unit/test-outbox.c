// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The Report queue, with simulated subscribers on a simulated clock. */
#include "tests/unit/seeded.h"
#include "trap/outbox.h"

#define PORTS 2000
#define PEERS 1000
#define BURST 100 /* a tenth of the rate */

struct peer {
	bool silent;
	unsigned int received;
	unsigned int in_flight;
	tg_time last_at;
	uint8_t heard[PORTS][TG_TRAP_KINDS];
};

struct world {
	struct tg_outbox *outbox;
	tg_time now;
	GArray *unanswered; /* struct tg_report */
	struct peer peers[PEERS];
};

static const struct tg_outbox_limits limits = { TG_SEC, 1000, 16, 256, 0 };

static void set_up(struct world *world, G_GNUC_UNUSED gconstpointer data)
{
	world->outbox = tg_outbox_new(PORTS, PEERS, &limits, UINT32_MAX - 100);
	world->unanswered = g_array_new(FALSE, FALSE, sizeof(struct tg_report));
}

static void tear_down(struct world *world, G_GNUC_UNUSED gconstpointer data)
{
	const struct tg_outbox *outbox = world->outbox;
	uint64_t open = outbox->in_flight;

	for (uint32_t i = 0; i < outbox->roster.count; i++)
		open += tg_backlog_length(&outbox->roster.members[i]->backlog);
	g_assert_cmpuint(outbox->counts.posted, ==,
			 open + outbox->counts.answered + outbox->counts.merged +
				 outbox->counts.dropped);
	tg_outbox_free(world->outbox);
	g_array_unref(world->unanswered);
}

static void open_notice(struct world *world, uint32_t slot, uint8_t kind, unsigned int copies)
{
	tg_outbox_open(world->outbox, &(struct tg_source){ .guid = slot + 1 },
		       (struct tg_item){ slot, kind }, copies);
}

static void post(struct world *world, uint32_t slot, uint8_t kind, unsigned int copies,
		 unsigned int peers)
{
	open_notice(world, slot, kind, copies);
	for (unsigned int peer = 0; peer < peers; peer++)
		tg_outbox_post(world->outbox, (struct tg_address){ 1, peer });
}

static void deliver(struct world *world, const struct tg_report *report)
{
	struct peer *peer = &world->peers[report->to.lid];

	peer->received++;
	peer->last_at = world->now;
	g_assert_true(tg_outbox_owns(report->tid));
	g_assert_cmpuint(world->outbox->in_flight, <=, limits.in_flight);
	if (peer->silent) {
		g_assert_cmpuint(++peer->in_flight, <=, limits.window);
		g_array_append_val(world->unanswered, *report);
	} else {
		peer->heard[report->item.slot][report->item.kind]++;
	}
}

static void turn(struct world *world)
{
	uint32_t pending[TG_FLIGHT_RECORDS];
	struct tg_report report;
	size_t count = 0;

	for (unsigned int i = world->unanswered->len; i--;) {
		report = g_array_index(world->unanswered, struct tg_report, i);
		if (tg_outbox_is_overdue(world->outbox, report.tid, world->now)) {
			tg_outbox_failed(world->outbox, report.tid, world->now);
			world->peers[report.to.lid].in_flight--;
			g_array_remove_index_fast(world->unanswered, i);
		} else {
			pending[count++] = report.tid;
		}
	}
	tg_outbox_settle(world->outbox, pending, count, world->now);
	while (tg_outbox_next(world->outbox, world->now, &report))
		deliver(world, &report);
}

static void pass(struct world *world, tg_time span)
{
	const tg_time end = world->now + span;

	while (world->now < end) {
		tg_time deadline;

		turn(world);
		deadline = tg_outbox_deadline(world->outbox, world->now);
		g_assert_cmpuint(deadline, >, world->now);
		world->now = tg_earlier(deadline, end);
	}
}

/* Takes a peer past its first answers, which are doubted for a while, and opens its window. */
static void make_trusted(struct world *world, unsigned int peer)
{
	open_notice(world, 0, 2, limits.window);
	tg_outbox_post(world->outbox, (struct tg_address){ 1, peer });
	pass(world, TG_SEC);
	world->peers[peer].received = 0;
}

#define TEST(name) static void name(struct world *world, G_GNUC_UNUSED gconstpointer data)

TEST(a_short_burst_arrives_whole_and_then_all_is_still)
{
	post(world, 0, 0, 10, 2);
	tg_outbox_post(world->outbox, (struct tg_address){ 1, 0 }); /* a second subscription */
	pass(world, TG_SEC);
	g_assert_cmpuint(world->peers[0].received, ==, 10);
	g_assert_cmpuint(world->peers[1].received, ==, 10);
	g_assert_cmpuint(tg_outbox_deadline(world->outbox, world->now), ==, TG_NEVER);
}

TEST(every_port_is_heard_at_the_rate)
{
	make_trusted(world, 0);
	for (uint32_t slot = 0; slot < PORTS; slot++)
		post(world, slot, 1, 10, 1);
	pass(world, 950 * TG_MSEC);
	/* The burst, and one more at each millisecond between the first and the last. */
	g_assert_cmpuint(world->peers[0].received, ==, BURST + 949);
	pass(world, TG_SEC);
	for (uint32_t slot = 0; slot < PORTS; slot++)
		g_assert_cmpuint(world->peers[0].heard[slot][1], >=, 1);
	pass(world, TG_MINUTE);
	g_assert_cmpuint(world->peers[0].received, ==, PORTS + TG_BACKLOG_REPEATS);
}

TEST(busy_ports_and_kinds_starve_no_other)
{
	tg_outbox_set_limits(world->outbox, &(struct tg_outbox_limits){ TG_SEC, 10, 16, 256, 0 });
	post(world, 0, 2, 1, 1);
	post(world, 9, 0, 1, 1);
	for (int i = 0; i < 200; i++) {
		post(world, 0, 0, 1, 1);
		post(world, 1, 0, 1, 1);
		pass(world, 10 * TG_MSEC);
	}
	g_assert_cmpuint(world->peers[0].heard[0][2], ==, 1);
	g_assert_cmpuint(world->peers[0].heard[9][0], ==, 1);
}

TEST(a_silent_subscriber_is_backed_off_and_served_again)
{
	tg_time began;

	make_trusted(world, 1);
	began = world->now;
	world->peers[0].silent = true;
	for (uint32_t slot = 0; slot < 100; slot++)
		post(world, slot, 0, 10, 2);
	pass(world, 10 * TG_MINUTE);
	g_assert_cmpuint(world->peers[0].received, <, 40);
	/* The live one waits only for the rate, of which the silent one has taken one Report. */
	g_assert_cmpuint(world->peers[1].last_at - began, ==,
			 (100 + TG_BACKLOG_REPEATS + 1 - BURST) * TG_MSEC);

	world->peers[0].silent = false;
	pass(world, 32 * TG_SEC);
	for (uint32_t slot = 0; slot < 100; slot++)
		g_assert_cmpuint(world->peers[0].heard[slot][0], ==, 1);
}

TEST(a_crowd_of_dead_subscribers_delays_no_live_one)
{
	struct peer *live = &world->peers[PEERS - 1];

	for (unsigned int peer = 0; peer < PEERS - 1; peer++)
		world->peers[peer].silent = true;
	post(world, 0, 0, 1, PEERS);
	pass(world, 4 * TG_SEC);
	g_assert_cmpuint(live->received, ==, 1);

	post(world, 1, 0, 1, PEERS);
	pass(world, 3 * TG_MSEC);
	g_assert_cmpuint(live->received, ==, 2);
}

TEST(a_failure_after_a_seeming_answer_is_owed_again)
{
	struct tg_report report;

	post(world, 5, 1, 1, 1);
	g_assert_true(tg_outbox_next(world->outbox, 0, &report));
	tg_outbox_settle(world->outbox, NULL, 0, 0);
	g_assert_cmpuint(world->outbox->counts.answered, ==, 0); /* a first answer is doubted */
	tg_outbox_settle(world->outbox, NULL, 0, TG_SEC);
	g_assert_cmpuint(world->outbox->counts.answered, ==, 1);
	tg_outbox_failed(world->outbox, report.tid, 0);
	tg_outbox_failed(world->outbox, report.tid, 0);
	pass(world, TG_SEC);
	g_assert_cmpuint(world->peers[0].heard[5][1], ==, 1);
	g_assert_cmpuint(world->outbox->counts.failed, ==, 1);
}

TEST(a_reused_slot_inherits_nothing)
{
	struct tg_report report;

	post(world, 3, 0, 5, 1);
	tg_outbox_open(world->outbox, &(struct tg_source){ .guid = 77 }, (struct tg_item){ 3, 2 },
		       1);
	tg_outbox_post(world->outbox, (struct tg_address){ 1, 0 });
	g_assert_true(tg_outbox_next(world->outbox, 0, &report));
	g_assert_cmpuint(report.source.guid, ==, 77);
	g_assert_cmpuint(report.item.kind, ==, 2);
	g_assert_cmpuint(world->outbox->counts.dropped, ==, 5);
}

TEST(the_roster_is_bounded_and_pruned)
{
	post(world, 0, 0, 1, PEERS + 5);
	g_assert_cmpuint(world->outbox->counts.dropped, ==, 5);
	tg_outbox_keep(world->outbox, (struct tg_address){ 1, 7 });
	tg_outbox_prune(world->outbox);
	pass(world, TG_SEC);
	g_assert_cmpuint(world->outbox->counts.sent, ==, 1);
	g_assert_cmpuint(world->peers[7].received, ==, 1);
}

TEST(a_withdrawn_report_costs_no_rate)
{
	struct tg_report report;
	unsigned int withdrawn = 0;

	for (uint32_t slot = 0; slot < PORTS; slot++)
		post(world, slot, 0, 1, 1);
	for (; tg_outbox_next(world->outbox, 0, &report); withdrawn++)
		tg_outbox_withdraw(world->outbox, report.tid);
	g_assert_cmpuint(withdrawn, ==, PORTS);
}

static void nothing_is_lost_while_subscribers_come_and_go(gconstpointer generator)
{
	enum {
		SOME_PEERS = 20,
		SOME_PORTS = 100
	};
	g_autofree struct world *world = g_new0(struct world, 1);
	bool posted[SOME_PORTS][TG_TRAP_KINDS] = { { false } };

	set_up(world, NULL);
	for (int step = 0; step < 200; step++) {
		const unsigned int slot = tg_test_below(generator, SOME_PORTS);
		const unsigned int kind = tg_test_below(generator, TG_TRAP_KINDS);

		world->peers[tg_test_below(generator, SOME_PEERS)].silent ^= true;
		post(world, slot, kind, 1, SOME_PEERS);
		posted[slot][kind] = true;
		pass(world, tg_test_below(generator, 50) * TG_MSEC);
	}
	for (unsigned int peer = 0; peer < SOME_PEERS; peer++)
		world->peers[peer].silent = false;
	pass(world, TG_MINUTE);

	for (unsigned int peer = 0; peer < SOME_PEERS; peer++)
		for (unsigned int i = 0; i < SOME_PORTS * TG_TRAP_KINDS; i++)
			g_assert_cmpint(!!world->peers[peer].heard[i % SOME_PORTS][i / SOME_PORTS],
					==, posted[i % SOME_PORTS][i / SOME_PORTS]);
	g_assert_cmpuint(world->outbox->counts.failed, >, 0);
	tear_down(world, NULL);
}

#define ADD(test) g_test_add("/outbox/" #test, struct world, NULL, set_up, test, tear_down)

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD(a_short_burst_arrives_whole_and_then_all_is_still);
	ADD(every_port_is_heard_at_the_rate);
	ADD(busy_ports_and_kinds_starve_no_other);
	ADD(a_silent_subscriber_is_backed_off_and_served_again);
	ADD(a_crowd_of_dead_subscribers_delays_no_live_one);
	ADD(a_failure_after_a_seeming_answer_is_owed_again);
	ADD(a_reused_slot_inherits_nothing);
	ADD(the_roster_is_bounded_and_pruned);
	ADD(a_withdrawn_report_costs_no_rate);
	tg_test_add_seeded("/outbox/random", nothing_is_lost_while_subscribers_come_and_go, 4);
	return g_test_run();
}
