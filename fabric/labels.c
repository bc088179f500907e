// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/labels.h"

#include <glib.h>
#include <string.h>

#include "trap/registers.h"
#include "trap/text.h"

static const struct {
	uint8_t last_port; /* that of the aggregation node, which has no cage */
	uint8_t least, most; /* numbers in a label; each after the first chooses a half */
} panels[TG_PANELS] = {
	[TG_PANEL_UNKNOWN] = { 0, 1, 1 },     [TG_PANEL_HDR] = { 41, 1, 1 },
	[TG_PANEL_HDR_SPLIT] = { 81, 1, 2 },  [TG_PANEL_NDR] = { TG_NDR_PORTS, 2, 2 },
	[TG_PANEL_NDR_SPLIT] = { 129, 2, 3 },
};

TG_DEFINE_NAMES(tg_panel_name, "", "hdr", "hdr-split", "ndr", "ndr-split");

static enum tg_panel panel_with(uint8_t last_port)
{
	for (enum tg_panel panel = 0; panel < TG_PANELS; panel++)
		if (panels[panel].last_port == last_port)
			return panel;
	return TG_PANEL_UNKNOWN;
}

/* A chip such as "MF0;core:CS8500/L02/U1" has only some of its blade's ports. */
static bool is_in_chassis(const char *name)
{
	return g_str_has_prefix(name, "MF") && strchr(name, '/') != strrchr(name, '/');
}

enum tg_panel tg_panel_of(const struct tg_port *port, uint8_t last_port, uint32_t vendor)
{
	if (port->type != TG_NODE_SWITCH || (vendor && vendor != TG_NVIDIA) ||
	    tg_is_made_up(port->id.guid) || is_in_chassis(port->name))
		return TG_PANEL_UNKNOWN;
	return panel_with(last_port);
}

static bool has_cage(const struct tg_port *port)
{
	return port->id.number && port->id.number < panels[port->panel].last_port;
}

struct tg_label tg_label_of(const struct tg_port *port)
{
	struct tg_label label = { .count = panels[port->panel].most };
	unsigned int index = port->id.number - 1;

	if (!has_cage(port))
		return (struct tg_label){ 0 };
	for (unsigned int i = label.count - 1; i; i--, index /= 2)
		label.parts[i] = index % 2 + 1;
	label.parts[0] = index + 1;
	return label;
}

struct tg_label_text tg_label_text(const struct tg_port *port)
{
	const struct tg_label label = tg_label_of(port);
	struct tg_label_text text = { "" };

	for (unsigned int i = 0, used = 0; i < label.count; i++)
		used += g_snprintf(text.str + used, sizeof(text.str) - used, i ? "/%u" : "%u",
				   label.parts[i]);
	return text;
}

struct tg_label_text tg_numbered_label(const struct tg_port *port)
{
	struct tg_label_text text;

	if (tg_label_of(port).count > 1)
		g_snprintf(text.str, sizeof(text.str), "%u (%s)", port->id.number,
			   tg_label_text(port).str);
	else
		g_snprintf(text.str, sizeof(text.str), "%u", port->id.number);
	return text;
}

struct tg_label tg_label_parse(const char *text)
{
	struct tg_label label = { 0 };

	do {
		unsigned int number = 0;

		while (g_ascii_isspace(*text))
			text++;
		while (g_ascii_isdigit(*text) && number <= UINT8_MAX)
			number = 10 * number + (*text++ - '0');
		while (g_ascii_isspace(*text))
			text++;
		if (!number || number > UINT8_MAX || label.count == TG_LABEL_PARTS)
			return (struct tg_label){ 0 };
		label.parts[label.count++] = number;
	} while (*text++ == '/');
	return text[-1] ? (struct tg_label){ 0 } : label;
}

/* A cage, and which half of it at each split. */
static unsigned int port_of(const unsigned int *parts, unsigned int count, enum tg_panel panel)
{
	unsigned int index = parts[0] - 1;

	if (count < panels[panel].least || count > panels[panel].most || !parts[0])
		return 0;
	for (unsigned int i = 1; i < panels[panel].most; i++) {
		if (i < count && parts[i] != 1 && parts[i] != 2)
			return 0;
		index = 2 * index + (i < count ? parts[i] - 1 : 0);
	}
	return index + 1;
}

/* Where both fit, the panel's own reading comes before the console's. */
static unsigned int number_of(const struct tg_label *label, enum tg_panel panel)
{
	const unsigned int port = port_of(label->parts, label->count, panel);

	if (!port && label->count > 1 && label->parts[0] == 1)
		return port_of(label->parts + 1, label->count - 1, panel);
	return port;
}

bool tg_label_is_of(const struct tg_label *label, const struct tg_port *port)
{
	return has_cage(port) && number_of(label, port->panel) == port->id.number;
}

unsigned int tg_label_port(const char *text, uint8_t last_port)
{
	const struct tg_label label = tg_label_parse(text);
	const unsigned int port = number_of(&label, panel_with(last_port));

	return port <= last_port ? port : 0;
}
