// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Any inventory file: what is loaded from it is written so that it loads whole again. */
#include "record/inventory.h"
#include "tests/fuzz/input.h"

static void load_and_list(const struct tg_inventory_list *list, struct tg_inventory_list *again)
{
	static struct tg_inventory inventory;
	static struct tg_arena arena;
	uint32_t cursor = 0;

	if (!arena.count)
		tg_inventory_init(&inventory, &arena);
	tg_inventory_load(&inventory, list);
	while (tg_inventory_list(&inventory, &cursor, again))
		continue;
	tg_inventory_clear(&inventory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GString) text = g_string_new(NULL);
	char why[TG_STATE_WHY_SIZE] = "";
	TG_INVENTORY_LIST(parsed);
	TG_INVENTORY_LIST(loaded);
	TG_INVENTORY_LIST(reread);
	TG_INVENTORY_LIST(reloaded);

	if (tg_inventory_parse((const char *)data, size, &parsed, why) != TG_STATE_GOOD) {
		require(why[0] && !parsed.nodes->len && !parsed.cables->len);
		return 0;
	}
	load_and_list(&parsed, &loaded);
	tg_inventory_format(text, &loaded);
	require(tg_inventory_parse(text->str, text->len, &reread, why) == TG_STATE_GOOD);
	load_and_list(&reread, &reloaded);
	require(reloaded.cables->len == loaded.cables->len &&
		reloaded.nodes->len == loaded.nodes->len);
	return 0;
}
