/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What check-config finds, for other commands. */
#ifndef TOOLS_CMD_CHECK_CONFIG_H
#define TOOLS_CMD_CHECK_CONFIG_H

#include <glib.h>
#include <jansson.h>

/* The record of check-config --json, or NULL if the file cannot be read. */
json_t *tg_check_config(const char *path, GError **error);

#endif
