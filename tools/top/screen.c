// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/top/screen.h"

#include <curses.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/cli/command.h"
#include "tools/print/rows.h"
#include "tools/client/summary.h"
#include "tools/print/table.h"

#define KEY_WAIT_MS 50
#define TITLE_LINE 3
#define FIRST_ROW_LINE (TITLE_LINE + 1)
#define CONTROL(key) ((key)&0x1f)

/* Of the table: where the names are, and the room that all but they and the trend need. */
#define PORT_COLUMN 1
#define PEER_COLUMN 2
#define OTHER_WIDTH 38

static SCREEN *terminal;

static bool is_utf8(void)
{
	return g_get_charset(NULL);
}

bool tg_screen_open(void)
{
	const char *name = g_getenv("TERM");

	terminal = newterm(NULL, stdout, stdin);
	if (!terminal || !tigetstr("cup")) {
		if (terminal)
			endwin();
		tg_note("cannot draw on a terminal with TERM=%s; try --json, or 'trapguard ports'",
			name ? name : "");
		return false;
	}
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, TRUE);
	timeout(KEY_WAIT_MS);
	if (has_colors() && !*(g_getenv("NO_COLOR") ?: "") && start_color() == OK) {
		const short background = use_default_colors() == OK ? -1 : COLOR_BLACK;

		init_pair(TG_ALARM_WARNING, COLOR_YELLOW, background);
		init_pair(TG_ALARM_CRITICAL, COLOR_RED, background);
	}
	return true;
}

void tg_screen_close(struct tg_screen *screen)
{
	endwin();
	delscreen(terminal);
	json_decref(screen->status);
	json_decref(screen->rows);
	tg_trends_clear(&screen->trends);
	g_free(screen->trouble);
}

/* A mark for each column that a character would take keeps the table aligned. */
static char *in_ascii(const char *text)
{
	GString *ascii = g_string_new(NULL);

	for (; *text; text = g_utf8_next_char(text)) {
		char one[8] = "";

		g_unichar_to_utf8(g_utf8_get_char(text), one);
		g_string_append_len(ascii, one[1] ? "??" : one, tg_text_width(one));
	}
	return g_string_free(ascii, FALSE);
}

/* Frees `text`. */
static void put_line(int line, attr_t look, char *text)
{
	g_autofree char *safe = tg_safe_text(text);
	g_autofree char *shown = is_utf8() ? g_strdup(safe) : in_ascii(safe);

	shown[tg_text_fit(shown, COLS)] = '\0';
	attrset(look);
	mvaddstr(line, 0, shown);
	g_free(text);
}

static attr_t look_of_alarm(enum tg_alarm alarm)
{
	return alarm == TG_ALARM_OK ? A_NORMAL : A_BOLD | COLOR_PAIR(alarm);
}

static attr_t look_of_row(const json_t *row)
{
	if (*tg_get_text(row, "muted_until"))
		return A_DIM;
	if (tg_row_state(row) >= TG_HELD)
		return look_of_alarm(TG_ALARM_CRITICAL);
	if (tg_row_state(row) == TG_NOISY || tg_get_flag(row, "chronic"))
		return look_of_alarm(TG_ALARM_WARNING);
	return A_NORMAL;
}

static void draw_head(const struct tg_screen *screen)
{
	g_autofree char *clock = tg_clock_text(screen->updated);
	g_autofree char *sm = tg_status_sm(screen->status);
	g_autofree char *traps = tg_status_traps(screen->status);

	if (screen->trouble)
		put_line(0, A_REVERSE | look_of_alarm(TG_ALARM_CRITICAL),
			 g_strconcat("NO ANSWER, still trying: ", screen->trouble, NULL));
	else
		put_line(0, look_of_alarm(tg_status_alarm(screen->status)),
			 tg_status_headline(screen->status));
	put_line(1, A_NORMAL, g_strdup_printf("As of %s  SM: %s  (q quits)", clock, sm));
	put_line(2, A_NORMAL,
		 g_strdup_printf("Traps: %s  Subscribers: %" PRId64, traps,
				 tg_get_count(screen->status, "subscribers")));
}

static void add_row(struct tg_table *table, const struct tg_screen *screen, int index, int trend)
{
	const json_t *row = json_array_get(screen->rows, index);
	const bool second_end =
		index && tg_rows_share_cable(json_array_get(screen->rows, index - 1), row);
	g_autofree char *end = tg_end_text(row);

	tg_table_put(table, tg_get_text(row, "state"));
	tg_table_take(table, g_strconcat(second_end ? TG_SAME_CABLE : "", end, NULL));
	tg_table_take(table, tg_end_text(json_object_get(row, "peer")));
	tg_table_put_count(table, tg_row_total(row));
	tg_table_take(table, tg_rate_text(tg_get_real(row, "rate")));
	tg_table_take(table, tg_trends_sparkline(&screen->trends, row, trend, is_utf8()));
	tg_table_take(table, tg_ago_text(tg_get_time(row, "last")));
	tg_table_take(table, tg_row_notes(row));
}

static void draw_rows(const struct tg_screen *screen, int count)
{
	static const char *const titles[] = { "STATE", "PORT",	"PEER",	 ">TRAPS", ">RATE",
					      "TREND", ">LAST", "NOTES", NULL };
	const int trend = CLAMP(COLS / 6, 8, TG_TREND_LENGTH);
	const int name = MAX((COLS - OTHER_WIDTH - trend) / 2, 10);
	struct tg_table *table = tg_table_new(titles);

	for (int i = 0; i < count; i++)
		add_row(table, screen, screen->scroll + i, trend);
	tg_table_limit(table, PORT_COLUMN, name);
	tg_table_limit(table, PEER_COLUMN, name);
	put_line(TITLE_LINE, A_REVERSE, tg_table_line(table, 0));
	mvchgat(TITLE_LINE, 0, -1, A_REVERSE, 0, NULL);
	for (int i = 0; i < count; i++)
		put_line(FIRST_ROW_LINE + i,
			 look_of_row(json_array_get(screen->rows, screen->scroll + i)),
			 tg_table_line(table, i + 1));
	tg_table_free(table);
}

/* Lines for rows; the last of the screen tells of those that do not fit. */
static int room(void)
{
	return MAX(LINES - FIRST_ROW_LINE - 1, 1);
}

void tg_screen_draw(struct tg_screen *screen)
{
	const int total = (int)json_array_size(screen->rows), count = MIN(total, room());

	screen->scroll = CLAMP(screen->scroll, 0, total - count);
	erase();
	draw_head(screen);
	draw_rows(screen, count);
	if (!total)
		put_line(FIRST_ROW_LINE, A_NORMAL, g_strdup("No port has sent a trap."));
	if (count < total)
		put_line(FIRST_ROW_LINE + count, A_NORMAL,
			 g_strdup_printf("%d to %d of the worst %d; the arrow keys scroll",
					 screen->scroll + 1, screen->scroll + count, total));
	refresh();
}

/* Without input, getch() returns at once. */
static enum tg_key idle(void)
{
	struct pollfd output = { .fd = STDOUT_FILENO };

	return poll(&output, 1, KEY_WAIT_MS / 5) > 0 ? TG_KEY_QUIT : TG_KEY_NONE;
}

enum tg_key tg_screen_read_key(struct tg_screen *screen)
{
	switch (getch()) {
	case ERR:
		return idle();
	case 'q':
	case 'Q':
		return TG_KEY_QUIT;
	case KEY_DOWN:
	case 'j':
		screen->scroll++;
		break;
	case KEY_UP:
	case 'k':
		screen->scroll--;
		break;
	case KEY_NPAGE:
	case ' ':
		screen->scroll += room();
		break;
	case KEY_PPAGE:
		screen->scroll -= room();
		break;
	case KEY_HOME:
		screen->scroll = 0;
		break;
	case CONTROL('L'):
		clearok(stdscr, TRUE);
		break;
	default:
		break;
	}
	return TG_KEY_REDRAW;
}
