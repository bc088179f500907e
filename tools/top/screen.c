// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/top/screen.h"

#include <curses.h>
#include <inttypes.h>

#include "tools/cli/message.h"
#include "tools/cli/process.h"
#include "tools/print/summary.h"
#include "tools/print/fit.h"
#include "tools/print/narrow.h"
#include "tools/top/trends.h"

#define TITLE_LINE 3
#define FIRST_ROW_LINE (TITLE_LINE + 1)
#define CONTROL(key) ((key)&0x1f)
#define LEVELS 3
#define LEAST_TREND 8
#define LATE (3 * TG_SEC) /* beyond the interval */

static struct {
	SCREEN *terminal;
	struct tg_status status;
	GArray *rows;
	struct tg_trends trends;
	struct tg_text trouble;
	tg_time interval;
	tg_time updated; /* since 1970 */
	int scroll;
	int shown; /* rows */
	bool quit;
} screen;

void tg_screen_open(tg_time interval)
{
	screen.interval = interval;
	screen.terminal = newterm(NULL, stdout, stdin);
	if (!screen.terminal || !tigetstr("cup")) {
		if (screen.terminal)
			endwin();
		tg_die("cannot draw on a terminal with TERM=%s; try --json, or 'trapguard ports'",
		       g_getenv("TERM") ?: "");
	}
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, TRUE);
	nodelay(stdscr, TRUE);
	if (has_colors() && !*(g_getenv("NO_COLOR") ?: "") && start_color() == OK) {
		const short background = use_default_colors() == OK ? -1 : COLOR_BLACK;

		init_pair(TG_ALARM_WARNING, COLOR_YELLOW, background);
		init_pair(TG_ALARM_CRITICAL, COLOR_RED, background);
	}
}

void tg_screen_close(void)
{
	endwin();
	delscreen(screen.terminal);
}

static void put_line(int line, attr_t look, const char *text)
{
	attrset(look);
	mvaddstr(line, 0, tg_fit_line(text, COLS, g_get_charset(NULL)).str);
}

static attr_t look_of_alarm(enum tg_alarm alarm)
{
	return alarm == TG_ALARM_OK ? A_NORMAL : A_BOLD | COLOR_PAIR(alarm);
}

static attr_t look_of_row(const struct tg_record *row)
{
	if (tg_record_is_muted(row))
		return A_DIM;
	if (row->end.state >= TG_HELD)
		return look_of_alarm(TG_ALARM_CRITICAL);
	return row->end.state == TG_NOISY || row->end.chronic || row->causes ?
		       look_of_alarm(TG_ALARM_WARNING) :
		       A_NORMAL;
}

static void draw_head(const struct tg_status *status)
{
	if (*screen.trouble.str)
		put_line(0, A_REVERSE | look_of_alarm(TG_ALARM_CRITICAL), screen.trouble.str);
	else
		put_line(0, look_of_alarm(tg_status_alarm(status)), tg_status_headline(status).str);
	put_line(1, A_NORMAL,
		 tg_text("As of %s  SM: %s  (q quits)", tg_clock_text(screen.updated).str,
			 tg_status_sm(status).str)
			 .str);
	put_line(2, A_NORMAL,
		 tg_text("Traps: %s  Subscribers: %u", tg_status_traps(status).str,
			 status->subscribers)
			 .str);
}

/* From level 1 there is no LAST, and from 2 no RATE. */
static void fill(const struct tg_narrow *narrow, struct tg_columns *table)
{
	static const char *const titles[LEVELS] = { ">RATE\tTREND\t>LAST", ">RATE\tTREND",
						    "TREND" };
	const int trend =
		narrow->level ? LEAST_TREND : CLAMP(COLS / 6, LEAST_TREND, TG_TREND_LENGTH);

	tg_columns_add(table, "STATE\tPORT\tPEER\t>TRAPS");
	tg_columns_add(table, titles[narrow->level]);
	for (guint i = narrow->first; i < narrow->first + narrow->count; i++) {
		const struct tg_end_record *end = &tg_row_at(narrow->rows, i)->end;

		tg_cell(table, "%s", tg_state_name(end->state));
		tg_columns_put(table, tg_narrow_port(narrow, i));
		tg_columns_put(table, tg_narrow_peer(narrow, i));
		tg_cell(table, "%" PRIu64, tg_signals_total(end->traps));
		if (narrow->level < 2)
			tg_columns_put(table, tg_rate_text(end->rate));
		tg_columns_put(table, tg_trends_sparkline(&screen.trends, end, trend,
							  g_get_charset(NULL)));
		if (!narrow->level)
			tg_columns_put(table, tg_ago_text(end->last));
	}
}

/* Lines for rows; the last of the screen tells of those that do not fit. */
static int room(void)
{
	return MAX(LINES - FIRST_ROW_LINE - 1, 1);
}

/* Returns how many rows it had room for. */
static int draw_rows(int most)
{
	g_auto(GStrv) rows =
		tg_narrow_lines(&(struct tg_narrow){ screen.rows, screen.scroll, most, COLS,
						     tg_short_port_text, fill, .levels = LEVELS });
	int used = 0, count = 0;

	put_line(TITLE_LINE, A_REVERSE, rows[0]);
	mvchgat(TITLE_LINE, 0, -1, A_REVERSE, 0, NULL);
	for (; count < most; count++) {
		const attr_t look = look_of_row(tg_row_at(screen.rows, screen.scroll + count));
		g_auto(GStrv) lines = g_strsplit(rows[count + 1], "\n", -1);

		if (count && used + (int)g_strv_length(lines) > room())
			break;
		for (char **line = lines; *line && used < room(); line++)
			put_line(FIRST_ROW_LINE + used++, look, *line);
	}
	return count;
}

static void draw(void)
{
	const int total = (int)screen.rows->len;

	screen.scroll = CLAMP(screen.scroll, 0, MAX(total - 1, 0));
	erase();
	draw_head(&screen.status);
	if (total)
		screen.shown = draw_rows(MIN(total - screen.scroll, room()));
	else
		put_line(FIRST_ROW_LINE, A_NORMAL, "No port has sent a trap.");
	if (screen.shown < total)
		put_line(FIRST_ROW_LINE + room(), A_NORMAL,
			 tg_text("%d to %d of the worst %d; the arrow keys scroll",
				 screen.scroll + 1, screen.scroll + screen.shown, total)
				 .str);
	refresh();
}

void tg_screen_update(const struct tg_status *status, const GArray *rows)
{
	g_clear_pointer(&screen.rows, g_array_unref);
	screen.rows = tg_rows_by_cable(rows, rows);
	screen.status = *status;
	screen.updated = tg_wall_now();
	*screen.trouble.str = '\0';
	tg_trends_sample(&screen.trends, rows, tg_monotonic_now());
	draw();
}

void tg_screen_warn(const char *trouble)
{
	screen.trouble = tg_text("NO ANSWER, still trying: %s", trouble);
	draw();
}

static void take_key(int key)
{
	const bool more = screen.scroll + screen.shown < (int)screen.rows->len;

	if (key == 'q' || key == 'Q')
		screen.quit = true;
	else if (key == KEY_DOWN || key == 'j')
		screen.scroll += more;
	else if (key == KEY_UP || key == 'k')
		screen.scroll--;
	else if (key == KEY_NPAGE || key == ' ')
		screen.scroll += more * screen.shown;
	else if (key == KEY_PPAGE)
		screen.scroll -= screen.shown;
	else if (key == KEY_HOME)
		screen.scroll = 0;
	else if (key == CONTROL('L'))
		clearok(stdscr, TRUE);
}

bool tg_screen_poll(void)
{
	int key, keys = 0;

	/* Bounded, since standard input may never run dry. */
	while (keys < room() && (key = getch()) != ERR) {
		take_key(key);
		keys++;
	}
	if (keys)
		draw();
	if (!*screen.trouble.str &&
	    tg_since(tg_wall_now(), screen.updated) > screen.interval + LATE)
		tg_screen_warn("OpenSM is busy, stopped or hung");
	return !screen.quit && tg_output_is_wanted();
}
