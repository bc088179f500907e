// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A copier and a server, joined by a wire that loses packets, on a simulated clock. */
#include "service/inband/copier.h"
#include "service/inband/server.h"
#include "tests/unit/sample-record.h"
#include "record/inventory.h"

#define KEY 7
#define AT_CLASS 1
#define AT_METHOD 3
#define AT_LOW_STATUS 5

struct rig {
	struct tg_inband_server *server;
	struct tg_copier *copier;
	GRand *generator;
	tg_time now;
	uint64_t key;
	bool master; /* the copier's SM */
	bool undiscovered; /* by the other */
	unsigned int loss; /* per cent */
	unsigned int cables, changed;
	unsigned int packets, merged;
	uint32_t inventory; /* its version, and the number of its cables */
	unsigned int expected, inventories;
	tg_time copied;
	const char *failure;
	enum tg_copy_outcome worst;
	enum {
		SERVING,
		STOPPED,
		STARTING,
		STOCK
	} sm; /* at the master's port */
};

static const struct ibrmpp_address master = { .qpn = 1, .lid = 1 },
				   standby = { .qpn = 1, .lid = 2 };

static struct tg_inband_terms terms(G_GNUC_UNUSED void *context)
{
	return (struct tg_inband_terms){ .master = true, .key = KEY };
}

static tg_time snapshot(void *context, struct tg_snapshot *snapshot)
{
	const struct rig *rig = context;
	struct tg_record record = sample;

	snapshot->inventory = rig->inventory;
	for (unsigned int i = 0; i < rig->cables; i++) {
		record.end.port.id.guid = record.peer.port.id.guid = 1 + i;
		record.flaps = i < rig->changed;
		g_array_append_val(snapshot->records, record);
	}
	return rig->now;
}

static bool is_sm(void *context, uint16_t lid)
{
	return lid == standby.lid && !((const struct rig *)context)->undiscovered;
}

static void copied(G_GNUC_UNUSED void *context, uint16_t lid, G_GNUC_UNUSED tg_time time)
{
	g_assert_cmpuint(lid, ==, standby.lid);
}

static void merge(void *context, struct tg_merge *merge)
{
	((struct rig *)context)->merged += merge->copy->snapshot.records->len;
}

static void outcome(void *context, G_GNUC_UNUSED uint16_t lid, enum tg_copy_outcome outcome,
		    const char *failure, tg_time asked_at)
{
	struct rig *rig = context;

	rig->failure = failure;
	rig->worst = MAX(rig->worst, outcome);
	rig->copied = failure ? rig->copied : asked_at;
}

static bool arrives(struct rig *rig)
{
	rig->packets++;
	return g_rand_int(rig->generator) % 100 >= rig->loss;
}

/* Linux refuses a class that has no agent, and OpenSM's SA is silent until its SM is up. */
static bool answer(struct rig *rig, const uint8_t *mad, uint8_t *reply)
{
	const bool for_sa = mad[AT_CLASS] == TG_SA_CLASS;

	if (!for_sa && rig->sm == SERVING)
		return tg_inband_server_feed(rig->server, &standby, mad, IBRMPP_MAD_SIZE, reply,
					     rig->now);
	memcpy(reply, mad, IBRMPP_MAD_SIZE);
	reply[AT_METHOD] |= 0x80;
	reply[AT_LOW_STATUS] = for_sa && rig->sm != STOPPED ? 0 : TG_INBAND_OFF;
	return !for_sa || rig->sm != STARTING;
}

static void pass(struct rig *rig, tg_time span)
{
	struct ibrmpp_packet packet;
	uint8_t reply[IBRMPP_MAD_SIZE];

	for (const tg_time end = rig->now + span; rig->now < end; rig->now += TG_MSEC) {
		while (tg_copier_take(rig->copier, &packet, rig->now))
			if (arrives(rig) && answer(rig, packet.mad, reply) && arrives(rig))
				tg_copier_feed(rig->copier, &master, reply, sizeof(reply),
					       rig->now);
		tg_copier_run(rig->copier, rig->master, rig->key, rig->now);
		while (tg_inband_server_take(rig->server, &packet, rig->now))
			if (arrives(rig))
				tg_copier_feed(rig->copier, &master, packet.mad, IBRMPP_MAD_SIZE,
					       rig->now);
	}
}

static uint32_t inventory(void *context, GString *text)
{
	const struct rig *rig = context;
	TG_INVENTORY_LIST(list);

	for (uint32_t i = 0; i < rig->inventory; i++)
		g_array_append_vals(
			list.cables,
			&(struct tg_cable_spec){ .ends = { { UINT64_MAX - i, 1 }, { i, 2 } } }, 1);
	tg_inventory_format(text, &list);
	return rig->inventory;
}

static void expect(void *context, const struct tg_inventory_list *list)
{
	struct rig *rig = context;

	rig->expected = list->cables->len;
	rig->inventories++;
}

static void set_up(struct rig *rig, G_GNUC_UNUSED gconstpointer data)
{
	*rig = (struct rig){
		.generator = g_rand_new_with_seed(1), .now = TG_HOUR, .key = KEY, .cables = 3
	};
	rig->server = tg_inband_server_new(&(struct tg_inband_source){
		rig, terms, NULL, snapshot, copied, .is_sm = is_sm, .inventory = inventory });
	rig->copier = tg_copier_new(&(struct tg_copier_sink){ rig, merge, outcome, expect }, 0);
	tg_copier_locate(rig->copier, &master);
}

static void tear_down(struct rig *rig, G_GNUC_UNUSED gconstpointer data)
{
	tg_copier_free(rig->copier);
	tg_inband_server_free(rig->server);
	g_rand_free(rig->generator);
}

#define TEST(name) static void name(struct rig *rig, G_GNUC_UNUSED gconstpointer data)

TEST(no_change_costs_two_packets)
{
	pass(rig, TG_SEC / 2);
	g_assert_cmpuint(rig->merged, ==, 3);
	rig->packets = 0;
	pass(rig, 10 * TG_SEC);
	g_assert_cmpuint(rig->packets, ==, 20);
	g_assert_cmpuint(rig->merged, ==, 3);
}

TEST(a_change_sends_its_part)
{
	rig->cables = 5000;
	pass(rig, 4 * TG_SEC);
	g_assert_cmpuint(rig->merged, ==, 5000);
	rig->merged = 0;
	rig->changed = 1;
	pass(rig, 2 * TG_SEC);
	g_assert_cmpuint(rig->merged, >, 0);
	g_assert_cmpuint(rig->merged, <, 5000 / TG_COPY_PARTS * 2);
}

TEST(loss_leaves_it_fresh)
{
	rig->loss = 5;
	rig->cables = 100;
	pass(rig, 4 * TG_SEC);
	for (int tenth = 0; tenth < 500; tenth++) {
		rig->changed = tenth / 10;
		pass(rig, TG_SEC / 10);
		g_assert_cmpuint(rig->now - rig->copied, <, 5 * TG_SEC);
	}
}

TEST(a_wrong_key_gets_nothing)
{
	rig->key = KEY + 1;
	pass(rig, 3 * TG_SEC);
	g_assert_cmpuint(rig->merged, ==, 0);
	g_assert_cmpstr(rig->failure, ==, "it has another sa_key");
}

TEST(a_restart_of_any_length_is_no_refusal)
{
	for (tg_time span = TG_MSEC; span < TG_MINUTE; span *= 3) {
		rig->sm = STOPPED;
		pass(rig, span);
		rig->sm = STARTING;
		pass(rig, span);
		rig->sm = SERVING;
		pass(rig, 2 * TG_SEC);
		g_assert_null(rig->failure);
	}
	g_assert_cmpint(rig->worst, ==, TG_COPY_MISSED);
}

/* The service's thread may be slower to start than the first sweep of a small fabric. */
TEST(an_sm_that_has_just_come_up_is_asked_again)
{
	rig->sm = STOCK;
	pass(rig, TG_SEC / 2);
	rig->sm = SERVING;
	pass(rig, TG_SEC);
	g_assert_cmpint(rig->worst, ==, TG_COPY_TAKEN);
	g_assert_cmpuint(rig->merged, ==, 3);
}

TEST(a_master_that_is_up_and_serves_none)
{
	rig->sm = STOCK;
	pass(rig, 2 * TG_SEC);
	g_assert_cmpint(rig->worst, ==, TG_COPY_UNSERVED);
}

TEST(a_new_master_asks_once)
{
	pass(rig, TG_SEC / 2);
	rig->master = true;
	rig->changed = 1;
	pass(rig, TG_SEC);
	g_assert_cmpuint(rig->merged, ==, 4);
	rig->packets = 0;
	rig->changed = 3;
	tg_copier_locate(rig->copier, &standby);
	pass(rig, TG_MINUTE);
	g_assert_cmpuint(rig->packets, ==, 0);
}

TEST(an_sm_that_takes_over_as_it_is_found_gets_a_copy)
{
	rig->undiscovered = true;
	pass(rig, 10 * TG_SEC);
	g_assert_cmpuint(rig->merged, ==, 0);
	g_assert_cmpuint(rig->packets, <, 40);
	tg_copier_note_sweep(rig->copier);
	pass(rig, 3 * TG_MSEC);
	rig->undiscovered = false;
	pass(rig, 20 * TG_MSEC);
	g_assert_cmpuint(rig->merged, ==, 3);
	g_assert_cmpint(rig->worst, ==, TG_COPY_MISSED);
}

/* The same answer counts only from the SM that was asked, and only while the question stands. */
TEST(only_the_answer_is_taken)
{
	struct ibrmpp_packet packet;
	uint8_t reply[IBRMPP_MAD_SIZE];

	rig->cables = 0;
	pass(rig, TG_SEC / 2);
	rig->copied = 0;
	rig->now += TG_SEC;
	tg_copier_run(rig->copier, false, KEY, rig->now);
	g_assert_true(tg_copier_take(rig->copier, &packet, rig->now));
	g_assert_true(tg_inband_server_feed(rig->server, &standby, packet.mad, IBRMPP_MAD_SIZE,
					    reply, rig->now));
	tg_copier_feed(rig->copier, &standby, reply, sizeof(reply), rig->now);
	g_assert_cmpuint(rig->copied, ==, 0);
	tg_copier_feed(rig->copier, &master, reply, sizeof(reply), rig->now);
	g_assert_cmpuint(rig->copied, ==, rig->now);
	rig->copied = 0;
	tg_copier_feed(rig->copier, &master, reply, sizeof(reply), rig->now);
	g_assert_cmpuint(rig->copied, ==, 0);
}

/* The first takes three pages. */
static void the_inventory_comes_once_for_each_version(struct rig *rig,
						      G_GNUC_UNUSED gconstpointer data)
{
	for (unsigned int i = 1; i <= 2; i++) {
		rig->inventory = i == 1 ? 60000 : 5;
		pass(rig, 10 * TG_SEC);
		g_assert_cmpuint(rig->expected, ==, rig->inventory);
		g_assert_cmpuint(rig->inventories, ==, i);
		g_assert_cmpuint(rig->worst, ==, TG_COPY_TAKEN);
	}
}

#define ADD(test) g_test_add("/copier/" #test, struct rig, NULL, set_up, test, tear_down)

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD(no_change_costs_two_packets);
	ADD(a_change_sends_its_part);
	ADD(loss_leaves_it_fresh);
	ADD(a_wrong_key_gets_nothing);
	ADD(a_restart_of_any_length_is_no_refusal);
	ADD(an_sm_that_has_just_come_up_is_asked_again);
	ADD(a_master_that_is_up_and_serves_none);
	ADD(a_new_master_asks_once);
	ADD(an_sm_that_takes_over_as_it_is_found_gets_a_copy);
	ADD(only_the_answer_is_taken);
	ADD(the_inventory_comes_once_for_each_version);
	return g_test_run();
}
