// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plan/ndt.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "trap/training.h"

#define MOST_COLUMNS 256
#define MOST_TITLE_ROWS 100 /* above the header */
#define MOST_GIGABITS 10000
#define LEAST_MEGABITS 2500
#define NO_COLUMN (-1)

#define PORT_FORM \
	"^(?:blade[ _]*(\\d{1,2})[ _-]*)?(?:port|p)?[ _]*(\\d{1,3}(?:/\\d{1,3}){0,3})(?:\\.0)?$"
#define EXPONENT_FORM "\\d(?:[.,]\\d{1,15})?e\\+?0?\\d" /* as in a spreadsheet's narrow column */
#define SPEED_FORM                                                                  \
	"^(?:[a-z]dr ?)?(\\d{1,3}(?:[,.' ]\\d{3}){1,2}|\\d{1,8}|" EXPONENT_FORM ")" \
	"(?:[.,]0{1,2})? ?([gm]?)(?:b|bits?)?(?:/s|ps)?$"

/* Those of the two ends come in pairs. */
enum column {
	DEVICE,
	PORT = DEVICE + 2,
	RACK = PORT + 2,
	SPEED = RACK + 2,
	LINK_TYPE,
	COLUMNS,
};

static const char *const titles[COLUMNS] = {
	"StartDevice",	       "EndDevice",	    "StartPort", "EndPort",
	"StartDeviceLocation", "EndDeviceLocation", "Speed",	 "LinkType"
};

struct reader {
	struct tg_plan *plan;
	int columns[COLUMNS];
	enum {
		SEEKING,
		READING,
		STOPPED
	} state;
	GPtrArray *cells; /* of the row so far */
	unsigned int row_line; /* where it began, or 0 between rows */
	unsigned int titles;
	unsigned int near_header_line; /* of a row with three of the four titles, or 0 */
	enum column lacking;
	GRegex *port_form, *speed_form;
};

#define complain(reader, line, ...)                                                          \
	tg_plan_complain(&(reader)->plan->problems,                                          \
			 (reader)->plan->files->pdata[(reader)->plan->files->len - 1], line, \
			 __VA_ARGS__)

/* Whatever its letter case, blanks and signs, and with or without "Fields:". */
static bool is_title(const char *cell, const char *title)
{
	const char *colon = strchr(cell, ':');

	for (cell = colon && colon[1] ? colon + 1 : cell; *cell; cell++)
		if (g_ascii_isalnum(*cell) && g_ascii_tolower(*cell) != g_ascii_tolower(*title++))
			return false;
	return !*title;
}

/* Returns whether the row is a header, and only then takes its columns. */
static bool take_header(struct reader *reader)
{
	int columns[COLUMNS];
	enum column lacking = COLUMNS;

	for (enum column column = 0; column < COLUMNS; column++) {
		columns[column] = NO_COLUMN;
		for (int i = (int)reader->cells->len - 1; i >= 0; i--)
			if (is_title(reader->cells->pdata[i], titles[column]))
				columns[column] = i;
		if (column >= RACK || columns[column] != NO_COLUMN)
			continue;
		if (lacking != COLUMNS)
			return false;
		lacking = column;
	}
	if (lacking != COLUMNS) {
		reader->near_header_line = reader->row_line;
		reader->lacking = lacking;
		return false;
	}
	memcpy(reader->columns, columns, sizeof(columns));
	reader->state = READING;
	return true;
}

static const char *cell_of(const struct reader *reader, enum column column)
{
	const int index = reader->columns[column];

	return index != NO_COLUMN && index < (int)reader->cells->len ? reader->cells->pdata[index] :
								       "";
}

/* "Port 21", a label, or "Blade 16_Port 2/20", which is port 20 of the chip L16/U2. */
static bool read_numbered(struct reader *reader, const GMatchInfo *match, const char *device,
			  struct tg_plan_end *end)
{
	g_autofree char *blade = g_match_info_fetch(match, 1), *port = g_match_info_fetch(match, 2);
	g_autofree char *chip = NULL;
	char *rest;
	unsigned long number = strtoul(port, &rest, 10);

	if (*blade) {
		const unsigned long unit = *rest ? number : 1, slot = strtoul(blade, NULL, 10);

		number = *rest ? strtoul(rest + 1, &rest, 10) : number;
		chip = unit > 1 ? g_strdup_printf("%s/L%02lu/U%lu", device, slot, unit) :
				  g_strdup_printf("%s/L%02lu", device, slot);
	}
	end->name = tg_plan_keep(reader->plan, chip ?: device);
	end->label = *rest ? tg_plan_keep(reader->plan, port) : NULL;
	end->number = *rest ? 0 : number;
	end->type = chip || *rest ? TG_NODE_SWITCH : TG_NODE_UNKNOWN;
	return *rest ? !chip : number && number < UINT8_MAX;
}

/* A host's port is its description, with or without the host's name. */
static bool read_described(struct reader *reader, const char *port, const char *device,
			   struct tg_plan_end *end)
{
	const size_t host = strcspn(device, ". ");
	const bool whole = !g_ascii_strncasecmp(port, device, host) && strchr(". ", port[host]);
	g_autofree char *name = whole ? g_strdup(port) : g_strdup_printf("%s %s", device, port);

	end->name = tg_plan_keep(reader->plan, name);
	end->type = TG_NODE_HOST;
	return whole ||
	       (g_ascii_isalpha(*port) && g_ascii_strncasecmp(port, "port", strlen("port")) &&
		g_ascii_strncasecmp(port, "blade", strlen("blade")));
}

static bool read_end(struct reader *reader, unsigned int side, struct tg_plan_end *end)
{
	const char *device = cell_of(reader, DEVICE + side), *port = cell_of(reader, PORT + side);
	g_autoptr(GMatchInfo) match = NULL;

	end->rack = tg_plan_keep(reader->plan, cell_of(reader, RACK + side));
	if (!*device || !*port)
		complain(reader, reader->row_line, "%s is empty",
			 titles[(*device ? PORT : DEVICE) + side]);
	else if (g_regex_match(reader->port_form, port, 0, &match) ?
			 read_numbered(reader, match, device, end) :
			 read_described(reader, port, device, end))
		return true;
	else
		complain(
			reader, reader->row_line,
			"%s '%s' is not like 'Port 21', '12/2', 'Blade 16_Port 2/20' or 'gpu01 mlx5_0'",
			titles[PORT + side], port);
	return false;
}

/* Without an exponent, separators can only be of thousands. */
static uint64_t number_in(char *digits)
{
	uint64_t number = 0;

	if (strpbrk(digits, "eE"))
		return (uint64_t)g_ascii_strtod(g_strdelimit(digits, ",", '.'), NULL);
	for (const char *each = digits; *each; each++)
		number = g_ascii_isdigit(*each) ? 10 * number + g_ascii_digit_value(*each) : number;
	return number;
}

/* A bare number is Mb/s, unless it is too small for that. */
static unsigned int gigabits_in(const struct reader *reader, const char *text)
{
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *digits = NULL, *unit = NULL;
	uint64_t number;

	if (!g_regex_match(reader->speed_form, text, 0, &match))
		return tg_training_gigabits(tg_training_parse(text));
	digits = g_match_info_fetch(match, 1);
	unit = g_match_info_fetch(match, 2);
	number = number_in(digits);
	if (g_ascii_tolower(*unit) == 'm' || (!*unit && number >= LEAST_MEGABITS))
		number /= 1000;
	return number <= MOST_GIGABITS ? number : 0;
}

static bool is_other_network(const char *type)
{
	static const char *const types[] = { "mgmt",   "management", "console",
					     "serial", "power",	     "ethernet" };

	for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
		if (!g_ascii_strcasecmp(type, types[i]))
			return true;
	return false;
}

/* Other tables may stand beside the plan, and comments in it. */
static bool is_cable(const struct reader *reader)
{
	unsigned int filled = 0;

	for (enum column column = 0; column < RACK; column++)
		filled += *cell_of(reader, column) != '\0';
	return filled && *cell_of(reader, DEVICE) != '#' &&
	       !is_other_network(cell_of(reader, LINK_TYPE));
}

static void take_cable(struct reader *reader)
{
	const char *speed = cell_of(reader, SPEED);
	struct tg_plan_row row = { .gigabits = gigabits_in(reader, speed),
				   .line = reader->row_line };

	if (!read_end(reader, 0, &row.ends[0]) || !read_end(reader, 1, &row.ends[1]))
		return;
	if (*speed && !row.gigabits)
		complain(reader, row.line, "Speed '%s' is not like 400000, 400G or NDR", speed);
	if (!tg_plan_add_row(reader->plan, row))
		reader->state = STOPPED;
}

/* Normalising turns a spreadsheet's no-break spaces into plain ones. */
static void take_cell(void *text, size_t length, void *context)
{
	struct reader *reader = context;
	g_autofree char *valid =
		g_utf8_make_valid(length ? text : "", (gssize)MIN(length, 2 * TG_NAME_SIZE));

	if (reader->cells->len < MOST_COLUMNS)
		g_ptr_array_add(reader->cells,
				g_strstrip(g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC)));
}

static void take_row(G_GNUC_UNUSED int terminator, void *context)
{
	struct reader *reader = context;

	if (reader->state != STOPPED && !take_header(reader) && reader->state == READING &&
	    is_cable(reader))
		take_cable(reader);
	if (reader->state == SEEKING && ++reader->titles > MOST_TITLE_ROWS)
		reader->state = STOPPED;
	g_ptr_array_set_size(reader->cells, 0);
	reader->row_line = 0;
}

/* A line at a time, so that each row knows its own. Returns whether there was a header. */
static bool read_with(struct reader *reader, const GString *file, char separator)
{
	const char *text = file->str;
	struct csv_parser parser;

	csv_init(&parser, 0);
	csv_set_delim(&parser, separator);
	csv_set_blk_size(&parser, MIN(file->len + 1, 1 << 20));
	reader->state = SEEKING;
	reader->titles = reader->row_line = 0;
	g_ptr_array_set_size(reader->cells, 0);
	for (unsigned int line = 1; *text && reader->state != STOPPED; line++) {
		size_t length = strcspn(text, "\r\n");

		if (!reader->row_line && strspn(text, " \t") < length)
			reader->row_line = line;
		length += !strncmp(text + length, "\r\n", 2) ? 2 : text[length] != '\0';
		csv_parse(&parser, text, length, take_cell, take_row, reader);
		text += length;
	}
	csv_parse(&parser, "\n", 1, take_cell, take_row, reader);
	if (reader->row_line && reader->state == READING)
		complain(reader, reader->row_line,
			 "a quote is never closed, so nothing from here on is read");
	csv_free(&parser);
	return reader->state != SEEKING && reader->titles <= MOST_TITLE_ROWS;
}

void tg_ndt_read(struct tg_plan *plan, const GString *text)
{
	g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GRegex) port_form =
		g_regex_new(PORT_FORM, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
	g_autoptr(GRegex) speed_form =
		g_regex_new(SPEED_FORM, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
	struct reader reader = { plan, .cells = cells, .port_form = port_form,
				 .speed_form = speed_form };
	const guint rows = plan->rows->len;
	const char *separator = ",;\t|";

	while (*separator && !read_with(&reader, text, *separator))
		separator++;
	if (!*separator && reader.near_header_line)
		complain(&reader, 0, "the header in line %u has no column %s",
			 reader.near_header_line, titles[reader.lacking]);
	else if (!*separator)
		complain(
			&reader, 0,
			"this is neither the output of ibnetdiscover nor a plan with the columns StartDevice, StartPort, EndDevice and EndPort");
	else if (plan->rows->len == rows)
		complain(&reader, 0, "no row of the plan describes a cable");
}
