// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Makes a site's plugin options safe for a rehearsal, and checks them against its fabric. */
#include <inttypes.h>

#include "config/conf-file.h"
#include "config/options.h"
#include "config/words.h"
#include "tools/demo/trial.h"

static void complain(void *context G_GNUC_UNUSED, const char *message)
{
	tg_note("--options: %s", message);
}

/* By type and not by name, so that a new path option cannot reach a site's files either. */
static bool writes_outside(struct tg_span key)
{
	for (const struct tg_option *option = tg_option_table; option->key; option++)
		if (tg_span_is(key, option->key))
			return option->type == TG_OPTION_PATH || option->type == TG_OPTION_GROUP ||
			       tg_span_is(key, "syslog");
	return false;
}

static void append_safe_words(GString *line, const char *typed)
{
	struct tg_word word;

	while (tg_next_word(&typed, &word)) {
		g_autofree char *text = tg_span_printable(word.text);

		if (word.ours && !writes_outside(word.key))
			g_string_append_printf(line, " %.*s", (int)word.text.length,
					       word.text.start);
		else if (word.ours)
			tg_note("left out, since a rehearsal writes only in its own folder: %s",
				text);
		else if (!tg_span_is(word.text, "event_plugin_options"))
			tg_note("left out, since it does not begin with trapguard.: %s", text);
	}
}

/* Ours come first, where a stray quote among the site's cannot swallow them. */
char *tg_demo_options_line(char **words, struct tg_options *parsed)
{
	GString *line = g_string_new(TG_TRIAL_OPTIONS);
	g_autofree char *typed = words ? g_strjoinv(" ", words) : g_strdup("");

	g_strdelimit(typed, "\r\n", ' ');
	if (strchr(typed, '#'))
		tg_usage_error("--options: OpenSM would end the line at the #");
	if (tg_options_parse(parsed, typed, complain, NULL))
		tg_exit_with_usage();
	if (*parsed->journal)
		g_string_append(line, " trapguard.journal=" TG_TRIAL_FOLDER "journal.jsonl");
	if (*parsed->metrics_file)
		g_string_append(line, " trapguard.metrics_file=" TG_TRIAL_FOLDER "metrics.prom");
	append_safe_words(line, typed);
	if (line->len > TG_CONF_MAX_LINE)
		tg_usage_error("--options: the line would have %zu bytes; the limit is %d",
			       line->len, TG_CONF_MAX_LINE);
	return g_string_free(line, FALSE);
}

/* ibsim makes up the GUIDs of a host's ports, which may bring one into the list, or out of it. */
static void check_protection_of(const struct tg_sim_port *port, const char *protect)
{
	struct tg_port end = tg_sim_end(port);
	const bool really = tg_port_list_has(protect, &end);

	end.id = (struct tg_port_id){ tg_sim_guid(port), port->number };
	if (tg_port_list_has(protect, &end) != really)
		tg_note("0x%016" PRIx64 "/%u is %s on the real fabric, unlike here, where ibsim "
			"has it as port %u, with the port GUID 0x%016" PRIx64,
			end.node_guid, port->label, really ? "protected" : "unprotected",
			port->number, end.id.guid);
}

static bool exists(void *context G_GNUC_UNUSED, const struct tg_port_spec *spec)
{
	for (const struct tg_sim_port *port = tg_sim.ports; port; port = port->next) {
		const struct tg_port end = tg_sim_end(port);

		if (tg_port_spec_match(spec, &end))
			return true;
	}
	return false;
}

void tg_demo_check_protect(const char *protect)
{
	char unmatched[TG_LIST_SIZE];
	g_auto(GStrv) entries = NULL;

	tg_port_list_check(protect, unmatched, exists, NULL);
	entries = tg_port_list_split(unmatched);
	for (char **entry = entries; *entry; entry++)
		tg_print("Warning: " TG_UNMATCHED_FORMAT, *entry);
	for (unsigned int i = 0; i < tg_sim.bad_ports->len; i++) {
		const struct tg_sim_port *port = tg_sim.bad_ports->pdata[i];

		check_protection_of(port, protect);
		check_protection_of(port->peer, protect);
	}
}
