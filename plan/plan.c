// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plan/plan.h"

#include "trap/text.h"

#define MESSAGE_SIZE 768

struct tg_plan *tg_plan_new(void)
{
	struct tg_plan *plan = g_new(struct tg_plan, 1);

	*plan = (struct tg_plan){ g_ptr_array_new_with_free_func(g_free),
				  g_array_new(FALSE, FALSE, sizeof(struct tg_plan_row)),
				  g_string_chunk_new(4096), tg_plan_problems_empty() };
	return plan;
}

void tg_plan_free(struct tg_plan *plan)
{
	if (!plan)
		return;
	g_ptr_array_unref(plan->files);
	g_array_unref(plan->rows);
	g_string_chunk_free(plan->texts);
	tg_plan_problems_clear(&plan->problems);
	g_free(plan);
}

const char *tg_plan_keep(struct tg_plan *plan, const char *text)
{
	char clean[TG_NAME_SIZE];

	tg_text_clean(clean, sizeof(clean), text);
	return *clean ? g_string_chunk_insert_const(plan->texts, clean) : NULL;
}

bool tg_plan_add_row(struct tg_plan *plan, struct tg_plan_row row)
{
	row.file = plan->files->len - 1;
	if (plan->rows->len < TG_MOST_PLAN_ROWS)
		return g_array_append_val(plan->rows, row);
	tg_plan_complain(&plan->problems, plan->files->pdata[row.file], 0,
			 "the plan is too large: the limit is %d rows", TG_MOST_PLAN_ROWS);
	return false;
}

struct tg_plan_problems tg_plan_problems_empty(void)
{
	return (struct tg_plan_problems){ .messages = g_ptr_array_new_with_free_func(g_free) };
}

void tg_plan_problems_clear(struct tg_plan_problems *problems)
{
	g_ptr_array_unref(problems->messages);
}

void tg_plan_complain(struct tg_plan_problems *problems, const char *file, unsigned int line,
		      const char *format, ...)
{
	g_autoptr(GString) text = NULL;
	char clean[MESSAGE_SIZE];
	va_list arguments;

	if (problems->count++ >= TG_MOST_PLAN_PROBLEMS && (line || problems->fatal))
		return;
	text = g_string_new(file);
	if (line)
		g_string_append_printf(text, ":%u", line);
	g_string_append(text, file ? ": " : "");
	va_start(arguments, format);
	g_string_append_vprintf(text, format, arguments);
	va_end(arguments);
	tg_text_clean(clean, sizeof(clean), text->str);
	g_ptr_array_insert(problems->messages, line || problems->fatal ? -1 : 0, g_strdup(clean));
	problems->fatal |= !line;
}
