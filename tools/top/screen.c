// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/top/screen.h"

#include <curses.h>

#include "tools/cli/message.h"
#include "tools/cli/process.h"
#include "tools/print/summary.h"
#include "tools/print/fit.h"
#include "tools/print/narrow.h"
#include "tools/print/ports.h"
#include "tools/top/trends.h"

#define TITLE_LINE 3
#define FIRST_ROW_LINE (TITLE_LINE + 1)
#define CONTROL(key) ((key)&0x1f)
#define LEAST_TREND 8
#define LATE (3 * TG_SEC) /* beyond the interval */

static struct {
	SCREEN *terminal;
	struct tg_status status;
	GArray *rows;
	struct tg_cable_list list; /* of those rows */
	struct tg_trends trends;
	struct tg_text trouble;
	tg_time interval;
	tg_time updated; /* since 1970 */
	int scroll;
	int shown; /* of the list's lines */
	bool all, quit;
} screen;

void tg_screen_open(tg_time interval, bool all)
{
	screen.all = all;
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

static attr_t look_of_line(const struct tg_cable_line *line)
{
	if (tg_record_is_muted(line->row))
		return A_DIM;
	if (line->problem <= TG_PROBLEM_HELD)
		return look_of_alarm(TG_ALARM_CRITICAL);
	return tg_problem_is_fault(line->problem) ? look_of_alarm(TG_ALARM_WARNING) : A_NORMAL;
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

static struct tg_text trend_of(const struct tg_record *row)
{
	return tg_trends_sparkline(&screen.trends, &row->end,
				   CLAMP(COLS / 10, LEAST_TREND, TG_TREND_LENGTH),
				   g_get_charset(NULL));
}

static bool has_traps(int count)
{
	for (int i = screen.scroll; i < screen.scroll + count; i++)
		if (tg_signals_total(tg_cable_line_at(&screen.list, i)->row->end.traps))
			return true;
	return false;
}

/* Lines for rows; the last of the screen tells of those that are not shown. */
static int room(void)
{
	return MAX(LINES - FIRST_ROW_LINE - 1, 1);
}

/* Returns how many rows it had room for. */
static int draw_rows(int most)
{
	g_auto(GStrv) rows = tg_narrow_lines(
		&(struct tg_narrow){ &screen.list, screen.scroll, most, COLS, tg_short_port_text,
				     has_traps(most) ? trend_of : NULL });
	int used = 0, count = 0;

	put_line(TITLE_LINE, A_REVERSE, rows[0]);
	mvchgat(TITLE_LINE, 0, -1, A_REVERSE, 0, NULL);
	for (; count < most; count++) {
		const attr_t look =
			look_of_line(tg_cable_line_at(&screen.list, screen.scroll + count));
		g_auto(GStrv) lines = g_strsplit(rows[count + 1], "\n", -1);

		if (count && used + (int)g_strv_length(lines) > room())
			break;
		for (char **line = lines; *line && used < room(); line++)
			put_line(FIRST_ROW_LINE + used++, look, *line);
	}
	return count;
}

static void draw_foot(int total, bool confirmed)
{
	struct tg_text text = { "" };

	if (screen.shown < total)
		text = tg_text("%d to %d of %d; the arrow keys scroll.", screen.scroll + 1,
			       screen.scroll + screen.shown, total);
	if (screen.rows->len == TG_TOP_ROWS)
		tg_text_add(&text, " ", "Only the worst %d ports are read.", TG_TOP_ROWS);
	else
		tg_text_add(&text, " ", "%s", tg_left_out_text(&screen.list, confirmed).str);
	put_line(FIRST_ROW_LINE + room(), A_NORMAL, text.str);
}

static void draw(void)
{
	const int total = (int)screen.list.lines->len;
	const struct tg_text doubts = tg_status_doubts(&screen.status, !total);

	screen.scroll = CLAMP(screen.scroll, 0, MAX(total - 1, 0));
	erase();
	draw_head(&screen.status);
	if (total) {
		screen.shown = draw_rows(MIN(total - screen.scroll, room()));
	} else {
		put_line(FIRST_ROW_LINE, A_NORMAL, TG_NO_BAD_CABLE);
		put_line(FIRST_ROW_LINE + 1, A_NORMAL, doubts.str);
	}
	draw_foot(total, !*doubts.str);
	refresh();
}

void tg_screen_update(const struct tg_status *status, GArray *rows)
{
	tg_cable_list_clear(&screen.list);
	g_clear_pointer(&screen.rows, g_array_unref);
	screen.rows = g_array_ref(rows);
	screen.list = tg_cable_list_new(rows, screen.all ? TG_KEEP_HEALTHY : TG_FOLD);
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
	const bool more = screen.scroll + screen.shown < (int)screen.list.lines->len;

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
