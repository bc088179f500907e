// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/inband/copier.h"

#include <stdlib.h>
#include <string.h>

#include "service/inband/copy.h"
#include "service/inband/server.h"
#include "trap/wire.h"
#include "record/inventory.h"
#include "service/inband/pages.h"

/* A new master takes a moment to tell the port of itself. */
#define SEARCH_INTERVAL (200 * TG_MSEC)
/* A master may hand over as soon as it has found this SM, so the first retry comes soon. */
#define FIRST_PAUSE (5 * TG_MSEC)
#define AT_LOW_TID 12

#define NOT_UP "its SM is not up; it may be restarting"

enum question {
	FOR_COPY,
	FOR_INVENTORY, /* a page, after each copy that has named another version than ours */
	FOR_SA, /* whether an SM is up where nothing serves copies */
};

struct tg_copier {
	struct tg_copier_sink sink;
	struct ibrmpp_endpoint *endpoint; /* of the last try; NULL once that has failed */
	struct ibrmpp_address source; /* its LID is 0 if there is none */
	struct tg_digests digests;
	struct tg_pages pages;
	uint32_t inventory_named, inventory_taken; /* versions */
	enum question question; /* that is out, or else the next */
	unsigned int off_answers; /* see TG_INBAND_OFF_ROUNDS */
	bool master;
	bool lost; /* the last try has failed, so the master may be elsewhere */
	bool asking;
	bool settled;
	uint32_t tid;
	tg_time due; /* the next try, or the end of this one */
	tg_time unknown_pause; /* between tries, while the source does not know this SM; else 0 */
	tg_time asked_at;
	tg_time first_answer; /* from this source */
	tg_time took_over;
};

struct tg_copier *tg_copier_new(const struct tg_copier_sink *sink, uint32_t seed)
{
	struct tg_copier *copier = malloc(sizeof(*copier));

	if (copier)
		*copier = (struct tg_copier){ .sink = *sink, .tid = seed };
	return copier;
}

static void hang_up(struct tg_copier *copier)
{
	ibrmpp_endpoint_free(g_steal_pointer(&copier->endpoint));
	copier->asking = false;
}

void tg_copier_free(struct tg_copier *copier)
{
	if (!copier)
		return;
	hang_up(copier);
	tg_pages_clear(&copier->pages);
	free(copier);
}

static void set_source(struct tg_copier *copier, const struct ibrmpp_address *source)
{
	copier->source = *source;
	tg_pages_clear(&copier->pages);
	copier->inventory_named = copier->inventory_taken = 0;
	copier->digests = (struct tg_digests){ 0 };
	copier->first_answer = 0;
	copier->question = FOR_COPY;
	copier->off_answers = 0;
	copier->unknown_pause = 0;
	copier->asking = copier->settled = copier->lost = false;
	copier->due = copier->master ? TG_NEVER : 0;
}

static void finish(struct tg_copier *copier)
{
	set_source(copier, &(struct ibrmpp_address){ 0 });
}

static void fail(struct tg_copier *copier, enum tg_copy_outcome outcome, const char *failure,
		 tg_time due)
{
	hang_up(copier);
	copier->question = FOR_COPY;
	copier->lost = true;
	copier->due = due;
	if (!copier->master)
		copier->sink.outcome(copier->sink.context, copier->source.lid, outcome, failure,
				     copier->asked_at);
	else if (outcome != TG_COPY_MISSED)
		finish(copier);
}

static void ask(struct tg_copier *copier, uint64_t key, tg_time now)
{
	const struct ibrmpp_send_options options = { .response_time =
							     TG_COPY_ANSWER_TIME / TG_MSEC };
	uint8_t request[IBRMPP_MAD_SIZE];

	/* All is fetched again once, so that each record is merged as settled. */
	if (!copier->settled && !copier->master && copier->first_answer &&
	    tg_since(now, copier->first_answer) >= TG_COPY_SETTLING) {
		copier->settled = true;
		copier->digests = (struct tg_digests){ 0 };
	}
	hang_up(copier);
	copier->asked_at = now;
	if (copier->question == FOR_SA)
		tg_inband_make_sa_request(request, ++copier->tid);
	else if (copier->question == FOR_INVENTORY)
		tg_inband_make_page_request(request, ++copier->tid, key,
					    tg_pages_next(&copier->pages));
	else
		tg_inband_make_copy_request(request, ++copier->tid, key, &copier->digests);
	if (ibrmpp_endpoint_new(&copier->endpoint) ||
	    ibrmpp_set_limit(copier->endpoint, IBRMPP_LIMIT_MESSAGE_SIZE, TG_INBAND_MESSAGE_SIZE) ||
	    ibrmpp_set_limit(copier->endpoint, IBRMPP_LIMIT_TRANSFERS, 2) ||
	    ibrmpp_send(copier->endpoint, &copier->source, request, sizeof(request), &options,
			now / TG_MSEC)) {
		fail(copier, TG_COPY_MISSED, "there is no memory to ask it",
		     tg_after(now, TG_COPY_INTERVAL));
		return;
	}
	copier->asking = true;
	copier->due = tg_after(now, TG_COPY_ANSWER_TIME);
}

static void change_role(struct tg_copier *copier, bool master, tg_time now)
{
	copier->master = master;
	copier->took_over = now;
	if (!master || !copier->source.lid)
		finish(copier);
	else if (!copier->asking)
		copier->due = 0;
}

bool tg_copier_run(struct tg_copier *copier, bool master, uint64_t key, tg_time now)
{
	if (master != copier->master)
		change_role(copier, master, now);
	if (master && copier->source.lid &&
	    tg_since(now, copier->took_over) >= TG_COPY_HANDOVER_TIME) {
		hang_up(copier);
		finish(copier);
	}
	if (copier->asking && tg_is_due(copier->due, now))
		fail(copier, TG_COPY_MISSED,
		     copier->question == FOR_SA ? NOT_UP : "it does not answer", now);
	if (!tg_is_due(copier->due, now))
		return false;
	if (copier->source.lid)
		ask(copier, key, now);
	else
		copier->due = tg_after(now, SEARCH_INTERVAL);
	return !master && (copier->lost || !copier->source.lid);
}

void tg_copier_note_sweep(struct tg_copier *copier)
{
	if (copier->unknown_pause && !copier->asking)
		copier->due = 0;
	copier->unknown_pause = 0;
}

void tg_copier_locate(struct tg_copier *copier, const struct ibrmpp_address *master)
{
	if (copier->master || !memcmp(master, &copier->source, sizeof(*master)))
		return;
	hang_up(copier);
	set_source(copier, master);
}

static void succeed(struct tg_copier *copier, bool whole, tg_time now)
{
	copier->asking = copier->lost = false;
	copier->first_answer = copier->first_answer ?: now;
	copier->due = tg_after(copier->asked_at, whole && !copier->master ? TG_COPY_INTERVAL : 0);
	if (whole)
		copier->sink.outcome(copier->sink.context, copier->source.lid, TG_COPY_TAKEN, NULL,
				     copier->asked_at);
	if (whole && copier->inventory_named != copier->inventory_taken) {
		copier->question = FOR_INVENTORY;
		copier->due = 0;
	} else if (whole && copier->master && copier->asked_at >= copier->took_over) {
		finish(copier);
	}
}

/* A version that cannot be read is not asked for again. */
static void take_page(struct tg_copier *copier, const uint8_t *bytes, size_t length, tg_time now)
{
	const enum tg_page_result result = tg_pages_read(&copier->pages, bytes, length);
	const GString *text = copier->pages.text;
	char why[TG_STATE_WHY_SIZE];
	TG_INVENTORY_LIST(list);

	copier->asking = false;
	copier->question = FOR_COPY;
	copier->due = result == TG_PAGE_TAKEN || copier->master ?
			      0 :
			      tg_after(copier->asked_at, TG_COPY_INTERVAL);
	if (result == TG_PAGE_TAKEN)
		return;
	copier->inventory_taken = copier->inventory_named =
		copier->pages.version ?: copier->inventory_named;
	if (result == TG_PAGE_LAST &&
	    tg_inventory_parse(text->str, text->len, &list, why) == TG_STATE_GOOD)
		copier->sink.expect(copier->sink.context, &list);
	else
		fail(copier, TG_COPY_REFUSED, "its inventory cannot be read",
		     tg_after(now, TG_COPY_INTERVAL));
	tg_pages_clear(&copier->pages);
}

static void take_copy(struct tg_copier *copier, const uint8_t *bytes, size_t length, tg_time now)
{
	TG_SNAPSHOT(snapshot);
	struct tg_copy copy = { .snapshot = snapshot };

	if (!tg_copy_read(bytes, length, &copy, &copier->digests)) {
		fail(copier, TG_COPY_REFUSED, "its answer cannot be read",
		     tg_after(now, TG_COPY_INTERVAL));
		return;
	}
	copier->sink.merge(copier->sink.context,
			   &(struct tg_merge){ .copy = &copy,
					       .asked_at = copier->asked_at,
					       .settled = copier->settled && !copier->master });
	copier->inventory_named = copy.snapshot.inventory ?: copier->inventory_taken;
	succeed(copier, copy.whole, now);
}

static void turn_to(struct tg_copier *copier, enum question question, tg_time due)
{
	hang_up(copier);
	copier->question = question;
	copier->due = due;
}

static void take_answer(struct tg_copier *copier, int status, const uint8_t *message, size_t length,
			tg_time now)
{
	const tg_time later = tg_after(now, TG_COPY_INTERVAL);

	if (status != TG_INBAND_OFF)
		copier->off_answers = 0;
	if (status != TG_INBAND_UNKNOWN_SM)
		copier->unknown_pause = 0;
	switch (status) {
	case TG_INBAND_OK:
		(copier->question == FOR_INVENTORY ? take_page : take_copy)(
			copier, message + TG_INBAND_HEADERS, length - TG_INBAND_HEADERS, now);
		break;
	case TG_INBAND_UNCHANGED:
		succeed(copier, true, now);
		break;
	case TG_INBAND_BUSY:
		fail(copier, TG_COPY_MISSED, "it is busy", tg_after(now, SEARCH_INTERVAL));
		break;
	case TG_INBAND_NOT_MASTER:
		fail(copier, copier->master ? TG_COPY_REFUSED : TG_COPY_MISSED,
		     "it is not the master", later);
		break;
	case TG_INBAND_WRONG_KEY:
		fail(copier, TG_COPY_REFUSED, "it has another sa_key", later);
		break;
	case TG_INBAND_UNKNOWN_SM:
		copier->unknown_pause =
			CLAMP(2 * copier->unknown_pause, FIRST_PAUSE, TG_COPY_INTERVAL);
		fail(copier, TG_COPY_MISSED,
		     "it does not know this SM yet; that takes a heavy sweep, and the same sm_key",
		     tg_after(now, copier->unknown_pause));
		break;
	case TG_INBAND_OFF:
		turn_to(copier, FOR_SA, now);
		break;
	default:
		fail(copier, TG_COPY_REFUSED, "it runs another version of the plugin", later);
	}
}

static void take_sa_answer(struct tg_copier *copier, int status, tg_time now)
{
	const tg_time later = tg_after(now, TG_COPY_INTERVAL);

	copier->off_answers = status ? 0 : MIN(copier->off_answers + 1, TG_INBAND_OFF_ROUNDS);
	if (status)
		fail(copier, TG_COPY_MISSED, NOT_UP, later);
	else if (copier->off_answers < TG_INBAND_OFF_ROUNDS)
		turn_to(copier, FOR_COPY, later);
	else
		fail(copier, TG_COPY_UNSERVED,
		     "it serves no copy: it runs without the plugin, without inband=yes, or with release 1.0.0",
		     later);
}

/* The status, or -1 if this does not answer the question. */
static int status_of(const struct tg_copier *copier, const uint8_t *message, size_t length)
{
	return copier->question == FOR_SA ?
		       tg_inband_parse_sa_answer(message, length) :
		       tg_inband_parse_answer(message, length,
					      copier->question == FOR_COPY ? TG_INBAND_COPY :
									     TG_INBAND_INVENTORY);
}

static void take_response(struct tg_copier *copier, const uint8_t *message, size_t length,
			  tg_time now)
{
	const int status = status_of(copier, message, length);

	if (copier->question == FOR_SA)
		take_sa_answer(copier, status, now);
	else
		take_answer(copier, status, message, length, now);
}

void tg_copier_feed(struct tg_copier *copier, const struct ibrmpp_address *from, const uint8_t *mad,
		    size_t length, tg_time now)
{
	struct ibrmpp_event event;

	if (!copier->endpoint || length != IBRMPP_MAD_SIZE || status_of(copier, mad, length) < 0 ||
	    tg_get_be(mad + AT_LOW_TID, 4) != copier->tid)
		return;
	/* The endpoint matches the sender's address to the request. */
	ibrmpp_feed(copier->endpoint, from, mad, length, now / TG_MSEC);
	if (copier->asking)
		copier->due = tg_earlier(tg_after(now, TG_COPY_SILENCE),
					 tg_after(copier->asked_at, TG_INBAND_TOTAL_TIME));
	while (copier->endpoint && ibrmpp_take_event(copier->endpoint, &event) > 0) {
		if (copier->asking && event.type == IBRMPP_EVENT_RESPONSE)
			take_response(copier, event.message, event.length, now);
		free(event.message);
	}
}

bool tg_copier_take(struct tg_copier *copier, struct ibrmpp_packet *packet, tg_time now)
{
	return copier->endpoint && ibrmpp_take_packet(copier->endpoint, packet, now / TG_MSEC) > 0;
}

tg_time tg_copier_deadline(const struct tg_copier *copier)
{
	return copier->due;
}
