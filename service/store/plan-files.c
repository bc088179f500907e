// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/store/plan-files.h"

#include <sys/stat.h>

#include "plan/dump.h"
#include "plan/read.h"
#include "service/file.h"

#define RETRY_GAP (10 * TG_SEC)

static void read_file(struct tg_plan *plan, const char *path)
{
	g_autoptr(GString) text = g_string_new(NULL);
	const int error = tg_file_read_linked(path, (size_t)TG_MOST_INPUT_MIB << 20, text);

	if (error == -EFBIG)
		tg_plan_complain(&plan->problems, path, 0,
				 "the file is too large: the limit is %d MiB", TG_MOST_INPUT_MIB);
	else if (error)
		tg_plan_complain(&plan->problems, path, 0, "%s", tg_file_error(error));
	else
		tg_plan_read(plan, path, text);
}

struct tg_plan *tg_plan_files_read(const char *list)
{
	g_auto(GStrv) paths = tg_path_list_split(list);
	struct tg_plan *plan = tg_plan_new();

	for (char **path = paths; *path; path++)
		read_file(plan, *path);
	return plan;
}

static char *signature_of(const char *list)
{
	g_auto(GStrv) paths = tg_path_list_split(list);
	GString *text = g_string_new(list);
	struct stat file;

	for (char **path = paths; *path; path++)
		if (!stat(*path, &file))
			g_string_append_printf(text, " %ju %jd %jd.%ld", (uintmax_t)file.st_ino,
					       (intmax_t)file.st_size,
					       (intmax_t)file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
	return g_string_free(text, FALSE);
}

int tg_plan_files_run(void *data, struct tg_pass *pass)
{
	struct tg_plan_files *files = data;
	g_autofree char *signature = NULL;

	if (!files->signature || pass->urgent || (files->retry_at && files->retry_at <= pass->now))
		signature = signature_of(pass->options.plan);
	if (signature && g_strcmp0(signature, files->signature)) {
		struct tg_plan *plan = tg_plan_files_read(pass->options.plan);

		files->retry_at = plan->problems.fatal;
		g_free(files->signature);
		files->signature = g_steal_pointer(&signature);
		TG_CALL_BACKEND(pass, plan, plan);
	}
	if (files->retry_at && files->retry_at <= pass->now)
		files->retry_at = pass->now + RETRY_GAP;
	tg_pass_wake_at(pass, files->retry_at ?: TG_NEVER);
	return 0;
}
