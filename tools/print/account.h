/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A cable's account in words and in JSON. */
#ifndef TOOLS_PRINT_ACCOUNT_H
#define TOOLS_PRINT_ACCOUNT_H

#include "history/account.h"
#include "tools/print/words.h"

/* The end that has sent more traps, which is named first. */
unsigned int tg_account_first_end(const struct tg_account *account);

struct tg_text tg_account_cable(const struct tg_account *account);

/* "traps, flapping" */
struct tg_text tg_causes_text(unsigned int causes, const char *separator);

/* All that is no count, such as "disabled now; traps; relapsed once after 2 repairs". */
struct tg_text tg_account_notes(const struct tg_account *account);

/* A sentence with all of it. */
struct tg_text tg_account_text(const struct tg_account *account);

json_t *tg_account_json(const struct tg_account *account);

#endif
