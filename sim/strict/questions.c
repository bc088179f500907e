// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/questions.h"

#define MAX_QUESTIONS 1024
/* OpenSM's own transaction_timeout. */
#define INTERVAL (200 * G_TIME_SPAN_MILLISECOND)
/* Far longer than a kernel would wait, so that a busy machine is not taken for a dead SM. */
#define TOTAL_TIMEOUT G_TIME_SPAN_MINUTE

struct question {
	unsigned int slot;
	uint64_t serial;
	gint64 end, due;
	bool repeated, answered;
	struct tg_datagram datagram;
};

static GQueue queue;

static struct tg_sim_client *asker_of(const struct question *question)
{
	return tg_client_by_serial(question->slot, question->serial);
}

static struct question *find(unsigned int slot, const struct tg_datagram *datagram)
{
	for (GList *link = queue.head; link; link = link->next) {
		struct question *question = link->data;

		if (question->slot == slot && asker_of(question) &&
		    tg_tid(&question->datagram) == tg_tid(datagram))
			return question;
	}
	return NULL;
}

static void forget(struct question *question)
{
	g_queue_remove(&queue, question);
	g_free(question);
}

void tg_questions_add(const struct tg_sim_client *asker, const struct tg_datagram *question,
		      gint64 now)
{
	/* An asker with time-outs repeats it too, and may have lost the answer. */
	struct question *entry = find(asker->slot, question);
	const bool repeated = entry;

	if (!entry) {
		if (queue.length == MAX_QUESTIONS)
			return;
		entry = g_new(struct question, 1);
		g_queue_push_tail(&queue, entry);
	}
	*entry = (struct question){ .slot = asker->slot,
				    .serial = asker->serial,
				    .end = now + TOTAL_TIMEOUT,
				    .due = now + INTERVAL,
				    .repeated = repeated,
				    .datagram = *question };
}

bool tg_questions_is_answered(const struct tg_datagram *answer)
{
	const struct question *question = find(tg_asker_slot(answer), answer);

	return question && question->answered;
}

void tg_questions_answered(const struct tg_datagram *answer)
{
	struct question *question = find(tg_asker_slot(answer), answer);

	if (question && question->repeated) {
		/* It is kept for the answers to its other copies. */
		question->answered = true;
		question->due = question->end;
	} else if (question) {
		forget(question);
	}
}

/* Returns false if it has ended. */
static bool repeat(struct question *question, tg_ask_fn *ask, gint64 now)
{
	struct tg_sim_client *asker = asker_of(question);

	question->repeated = true;
	question->due = now + INTERVAL;
	return asker && !question->answered &&
	       ask(asker, &question->datagram, now >= question->end);
}

gint64 tg_questions_repeat(tg_ask_fn *ask, gint64 now)
{
	gint64 deadline = TG_NEVER;

	for (GList *link = queue.head, *next; link; link = next) {
		struct question *question = link->data;

		next = link->next;
		if (question->due > now || repeat(question, ask, now))
			deadline = MIN(deadline, question->due);
		else
			forget(question);
	}
	return deadline;
}
