// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/path/troubles.h"

#include "history/stats.h"

#define COUNTS_DELAY (10 * TG_SEC) /* the longest until the history has a count */
#define SAME_TIME TG_SEC /* the losses at one switch are found one after another */
#define MOST_SHARED 1024 /* such times of one switch; the rest would add nothing to the answer */
#define WITHOUT_LINK (1u << TG_CAUSE_DOWN | 1u << TG_TROUBLE_LOSS | 1u << TG_TROUBLE_DISABLED)

const char *tg_trouble_name(unsigned int value)
{
	static const char *const names[] = { "lost",	"drained", "disabled",
					     "suspect", "cut_off", "gone" };

	return value < TG_CAUSES	? tg_cause_name(value) :
	       value < TG_TROUBLE_KINDS ? names[value - TG_CAUSES] :
					  NULL;
}

static void free_trouble(void *data)
{
	struct tg_trouble *trouble = data;

	g_clear_pointer(&trouble->outages, g_array_unref);
	g_free(trouble);
}

void tg_troubles_init(struct tg_troubles *troubles, struct tg_period period,
		      const struct tg_status *status)
{
	*troubles = (struct tg_troubles){ period, status,
					  .list = g_ptr_array_new_with_free_func(free_trouble),
					  .texts = g_string_chunk_new(4096) };
	tg_stats_table_init(&troubles->table, UINT32_MAX);
}

void tg_troubles_clear(struct tg_troubles *troubles)
{
	tg_stats_table_clear(&troubles->table);
	g_ptr_array_unref(troubles->list);
	g_string_chunk_free(troubles->texts);
}

/* NULL if the line is about no cable. */
static struct tg_trouble *find(struct tg_troubles *troubles, const struct tg_entry *entry)
{
	const struct tg_stats *stats = tg_stats_table_find(&troubles->table, entry);
	struct tg_trouble *trouble;
	bool swapped;

	if (!stats)
		return NULL;
	if (stats->index == troubles->list->len)
		g_ptr_array_add(troubles->list, g_new0(struct tg_trouble, 1));
	trouble = troubles->list->pdata[stats->index];
	swapped = !tg_same_port(entry->event.port.id, stats->ends[0].id);
	trouble->ends[swapped] = entry->event.port;
	if (entry->event.peer.id.guid)
		trouble->ends[!swapped] = entry->event.peer;
	return trouble;
}

static void note(const struct tg_troubles *troubles, struct tg_trouble *trouble, unsigned int kinds,
		 struct tg_period time, const char *evidence)
{
	const tg_time until =
		trouble->kinds && !trouble->until ? TG_NEVER : tg_later(trouble->until, time.until);

	if (!kinds || time.since > troubles->period.until || time.until < troubles->period.since)
		return;
	trouble->from = trouble->kinds ? tg_earlier(trouble->from, time.since) : time.since;
	trouble->until = until == TG_NEVER ? 0 : until;
	/* That of a cause says more than that of a loss or an order. */
	if (evidence && *evidence && (!trouble->evidence || kinds < 1u << TG_CAUSES))
		trouble->evidence = evidence;
	trouble->kinds |= kinds;
	if (!(kinds & WITHOUT_LINK))
		return;
	trouble->outages = trouble->outages ?: g_array_new(FALSE, FALSE, sizeof(time));
	g_array_append_val(trouble->outages, time);
}

static void close_at(const struct tg_troubles *troubles, struct tg_trouble *trouble,
		     unsigned int kind, tg_time time)
{
	struct tg_open_trouble *open = &trouble->open[kind];

	if (open->since)
		note(troubles, trouble, 1u << kind,
		     (struct tg_period){ open->since, tg_later(time, open->since) },
		     open->evidence);
	*open = (struct tg_open_trouble){ 0 };
}

static void open_at(struct tg_troubles *troubles, struct tg_trouble *trouble, unsigned int kind,
		    tg_time time, const char *evidence)
{
	struct tg_open_trouble *open = &trouble->open[kind];

	if (open->maybe_until)
		close_at(troubles, trouble, kind, open->maybe_until);
	open->since = open->since ?: MAX(time, 1);
	open->evidence =
		*evidence ? g_string_chunk_insert_const(troubles->texts, evidence) : open->evidence;
}

static void doubt_causes(struct tg_trouble *trouble, tg_time time)
{
	for (struct tg_open_trouble *open = trouble->open; open < trouble->open + TG_CAUSES; open++)
		open->maybe_until = open->since ? open->maybe_until ?: time : 0;
}

static struct tg_trouble *switch_of(const struct tg_troubles *troubles, const struct tg_port *port)
{
	const struct tg_stats *stats =
		tg_stats_table_find_port(&troubles->table, (struct tg_port_id){ port->id.guid, 0 });

	return stats ? troubles->list->pdata[stats->index] : NULL;
}

/* No event tells of a switch's return, but those of its cables do. */
static void end_absences(const struct tg_troubles *troubles, const struct tg_trouble *trouble,
			 tg_time time)
{
	for (unsigned int side = 0; side < 2; side++)
		if (switch_of(troubles, &trouble->ends[side]))
			close_at(troubles, switch_of(troubles, &trouble->ends[side]),
				 TG_TROUBLE_GONE, time);
}

/* Its detail begins with the cause, unless it ends a run of traps. */
static void take_recovery(const struct tg_troubles *troubles, struct tg_trouble *trouble,
			  const struct tg_event *event)
{
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		if (g_str_has_prefix(event->detail, tg_cause_name(cause))) {
			close_at(troubles, trouble, cause, event->time);
			if (cause == TG_CAUSE_DOWN)
				end_absences(troubles, trouble, event->time);
			return;
		}
	close_at(troubles, trouble, TG_CAUSE_TRAPS, tg_since(event->time, TG_NOISY_GAP));
}

/* What a poll finds has happened at some time since the poll before. */
static tg_time start_of(const struct tg_troubles *troubles, unsigned int kind, tg_time time)
{
	const struct tg_status *status = troubles->status;

	if (kind == TG_CAUSE_DOWN || kind == TG_TROUBLE_GONE)
		time = tg_since(time, status->options.down_after);
	if (kind == TG_CAUSE_ERRORS ||
	    (status->watch &&
	     (kind == TG_TROUBLE_LOSS || kind == TG_CAUSE_DOWN || kind == TG_TROUBLE_GONE)))
		time = tg_since(time, status->options.poll_interval);
	return time;
}

static void take_down(struct tg_troubles *troubles, struct tg_trouble *trouble,
		      const struct tg_event *event)
{
	const unsigned int kind =
		event->lasting || event->oper == TG_OPER_DOWN ? TG_CAUSE_DOWN : TG_TROUBLE_LOSS;

	close_at(troubles, trouble, TG_TROUBLE_LOSS, trouble->open[TG_TROUBLE_LOSS].maybe_until);
	open_at(troubles, trouble, kind, start_of(troubles, kind, event->time), event->detail);
	/* A loss was over at once, unless something shows that it lasted. */
	if (kind == TG_TROUBLE_LOSS)
		trouble->open[kind].maybe_until = event->time;
}

static void take_event(struct tg_troubles *troubles, struct tg_trouble *trouble,
		       const struct tg_event *event)
{
	const enum tg_cause cause =
		event->kind == TG_EVENT_ACTIVE ? TG_CAUSE_TRAPS : tg_event_cause(event);

	switch (event->kind) {
	case TG_EVENT_DOWN:
		take_down(troubles, trouble, event);
		break;
	case TG_EVENT_UP:
		close_at(troubles, trouble, TG_TROUBLE_LOSS, event->time);
		end_absences(troubles, trouble, event->time);
		break;
	case TG_EVENT_QUIET:
		close_at(troubles, trouble, TG_CAUSE_TRAPS, tg_since(event->time, TG_ACTIVE_GAP));
		break;
	case TG_EVENT_RECOVERED:
		take_recovery(troubles, trouble, event);
		break;
	case TG_EVENT_GONE:
		open_at(troubles, trouble, TG_TROUBLE_GONE,
			start_of(troubles, TG_TROUBLE_GONE, event->time), event->detail);
		break;
	case TG_EVENT_SUSPECT:
		open_at(troubles, trouble, TG_TROUBLE_SUSPECT, tg_since(event->time, TG_MINUTE),
			event->detail);
		close_at(troubles, trouble, TG_TROUBLE_SUSPECT, event->time);
		break;
	case TG_EVENT_RELEASE:
	case TG_EVENT_ENABLED:
	case TG_EVENT_DISABLED:
	case TG_EVENT_ACCEPT:
	case TG_EVENT_CLOSED:
	case TG_EVENT_RECABLED:
		if (!event->refused)
			doubt_causes(trouble, event->time);
		break;
	default:
		if (cause < TG_CAUSES)
			open_at(troubles, trouble, cause, start_of(troubles, cause, event->time),
				event->kind == TG_EVENT_ACTIVE ? "" : event->detail);
	}
}

static void follow_oper(struct tg_troubles *troubles, struct tg_trouble *trouble,
			enum tg_oper_state oper, tg_time time)
{
	for (unsigned int kind = TG_TROUBLE_DRAINED; kind <= TG_TROUBLE_DISABLED; kind++)
		if (oper == (kind == TG_TROUBLE_DRAINED ? TG_OPER_DRAINED : TG_OPER_DISABLED))
			open_at(troubles, trouble, kind, time, "");
		else
			close_at(troubles, trouble, kind, time);
}

static void add_counts(const struct tg_troubles *troubles, struct tg_trouble *trouble,
		       const struct tg_entry *entry)
{
	const struct tg_sum *sum = &entry->sum;
	uint64_t traps[TG_SIGNALS];

	if (entry->event.time < troubles->period.since ||
	    (sum->from ?: tg_since(entry->event.time, COUNTS_DELAY)) > troubles->period.until)
		return;
	tg_sum_traps(sum, traps);
	trouble->traps += tg_signals_total(traps);
	trouble->losses += sum->totals[TG_TOTAL_LOSSES];
	trouble->errors += tg_sum_errors(sum);
}

/* A sum does not say when in its time anything happened, nor whether a cause had ended. */
static void take_sum(struct tg_troubles *troubles, struct tg_trouble *trouble,
		     const struct tg_entry *entry)
{
	const struct tg_sum *sum = &entry->sum;
	uint64_t traps[TG_SIGNALS];

	tg_sum_traps(sum, traps);
	doubt_causes(trouble, entry->event.time);
	note(troubles, trouble,
	     sum->causes | !!tg_signals_total(traps) << TG_CAUSE_TRAPS |
		     !!sum->totals[TG_TOTAL_LOSSES] << TG_TROUBLE_LOSS |
		     !!sum->disables << TG_TROUBLE_DISABLED,
	     (struct tg_period){ sum->from, entry->event.time },
	     "at some time in this span, of which the history has only a sum");
}

static void take_other_line(struct tg_troubles *troubles, const struct tg_event *event)
{
	if (event->missed && troubles->period.since <= event->time &&
	    event->time <= troubles->period.until)
		troubles->missed += event->missed;
	for (guint i = 0; event->kind == TG_EVENT_STARTED && i < troubles->list->len; i++)
		doubt_causes(troubles->list->pdata[i], event->time);
}

void tg_troubles_add_line(struct tg_troubles *troubles, const struct tg_entry *entry)
{
	const struct tg_event *event = &entry->event;
	struct tg_trouble *trouble = find(troubles, entry);

	if (!trouble && tg_entry_is_event(entry))
		take_other_line(troubles, event);
	if (!trouble)
		return;
	if (tg_entry_is_event(entry))
		take_event(troubles, trouble, event);
	else if (entry->type == TG_ENTRY_SUM)
		take_sum(troubles, trouble, entry);
	add_counts(troubles, trouble, entry);
	if (entry->type == TG_ENTRY_COUNTS)
		return;
	if (entry->type != TG_ENTRY_KEPT)
		follow_oper(troubles, trouble, event->oper, event->time);
	if (!tg_entry_is_event(entry) && event->oper == TG_OPER_DOWN)
		open_at(troubles, trouble, TG_CAUSE_DOWN, event->time, "");
	trouble->last_line = tg_later(trouble->last_line, event->time);
}

/* One that began after a possible end has begun anew. */
static void hold(struct tg_troubles *troubles, struct tg_trouble *trouble, unsigned int kind,
		 tg_time since, const char *evidence)
{
	if (since <= trouble->open[kind].maybe_until)
		trouble->open[kind].maybe_until = 0;
	open_at(troubles, trouble, kind, since, trouble->open[kind].evidence ? "" : evidence);
	close_at(troubles, trouble, kind, TG_NEVER);
}

void tg_troubles_add_row(struct tg_troubles *troubles, const struct tg_record *row)
{
	struct tg_trouble *trouble = find(
		troubles,
		&(struct tg_entry){ .event = { .port = row->end.port, .peer = row->peer.port } });

	if (!trouble)
		return;
	for (enum tg_cause cause = TG_CAUSE_TRAPS + 1; cause < TG_CAUSES; cause++)
		if (row->conditions[cause].since)
			hold(troubles, trouble, cause, row->conditions[cause].since,
			     row->conditions[cause].evidence);
	if (!trouble->open[TG_CAUSE_TRAPS].maybe_until)
		close_at(troubles, trouble, TG_CAUSE_TRAPS,
			 tg_later(row->end.last, row->peer.last));
	if (row->link == TG_STATUS_DOWN && row->end.state != TG_DISABLED)
		close_at(troubles, trouble, TG_TROUBLE_LOSS, TG_NEVER);
	if (row->end.state == TG_DISABLED && row->admin.since)
		hold(troubles, trouble, TG_TROUBLE_DISABLED, row->admin.since, row->reason);
	else if (row->admin.drained)
		close_at(troubles, trouble, TG_TROUBLE_DRAINED, TG_NEVER);
}

static bool is_still_gone(const struct tg_troubles *troubles, const struct tg_trouble *trouble)
{
	const struct tg_inventory_summary *inventory = &troubles->status->summary.inventory;

	for (uint32_t i = 0; i < MIN(inventory->gone_count, TG_MOST_GONE); i++)
		if (inventory->gone[i].port.id.guid == trouble->ends[0].id.guid)
			return true;
	return inventory->gone_count > TG_MOST_GONE;
}

/* What no row bears out has ended without an event. */
void tg_troubles_end(struct tg_troubles *troubles)
{
	for (guint i = 0; i < troubles->list->len; i++) {
		struct tg_trouble *trouble = troubles->list->pdata[i];

		if (trouble->open[TG_TROUBLE_GONE].since && is_still_gone(troubles, trouble))
			close_at(troubles, trouble, TG_TROUBLE_GONE, TG_NEVER);
		for (unsigned int kind = 0; kind < TG_TROUBLE_KINDS; kind++)
			close_at(troubles, trouble, kind,
				 trouble->open[kind].maybe_until ?: trouble->last_line);
	}
}

/* Keeps of `times` what they share with the outages of the port's cable. */
static GArray *narrow(const struct tg_troubles *troubles, GArray *times,
		      const struct tg_subnet_port *port)
{
	const struct tg_stats *stats =
		tg_stats_table_find_port(&troubles->table, tg_subnet_id(port));
	const struct tg_trouble *trouble = stats ? troubles->list->pdata[stats->index] : NULL;
	GArray *shared = g_array_new(FALSE, FALSE, sizeof(struct tg_period));

	for (guint i = 0; trouble && trouble->outages && i < times->len; i++)
		for (guint n = 0; n < trouble->outages->len && shared->len < MOST_SHARED; n++) {
			const struct tg_period *a = &g_array_index(times, struct tg_period, i),
					       *b = &g_array_index(trouble->outages,
								   struct tg_period, n);
			const struct tg_period both = { tg_later(a->since, b->since),
							tg_earlier(a->until, b->until) };

			if (tg_since(both.since, both.until) <= SAME_TIME)
				g_array_append_val(shared, both);
		}
	g_array_unref(times);
	return shared;
}

void tg_troubles_find_cut_off(struct tg_troubles *troubles, const struct tg_subnet_node *node)
{
	const struct tg_entry entry = { .event.port = tg_subnet_describe(node->ports) };
	g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(struct tg_period));
	struct tg_trouble *trouble = switch_of(troubles, &entry.event.port);
	unsigned int trunks = 0;

	if (node->type != TG_NODE_SWITCH || (trouble && trouble->kinds >> TG_TROUBLE_GONE & 1))
		return;
	g_array_append_vals(times, &(struct tg_period){ 0, TG_NEVER }, 1);
	TG_EACH_SUBNET_PORT (node, port)
		if (port->peer && port->peer->node->type == TG_NODE_SWITCH) {
			times = narrow(troubles, times, port);
			trunks++;
		}
	trouble = trunks && times->len ? find(troubles, &entry) : NULL;
	for (guint i = 0; trouble && i < times->len; i++) {
		const struct tg_period *time = &g_array_index(times, struct tg_period, i);

		note(troubles, trouble, 1u << TG_TROUBLE_CUT_OFF,
		     (struct tg_period){ time->since, tg_later(time->since, time->until) },
		     "it lost every link to another switch at once, as when it restarts");
	}
}
