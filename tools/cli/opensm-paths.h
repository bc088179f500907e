/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* OSM_DEFAULT_CONFIG_FILE and OSM_DEFAULT_CACHE_DIR, as OpenSM was configured with them. */
#ifndef TOOLS_CLI_OPENSM_PATHS_H
#define TOOLS_CLI_OPENSM_PATHS_H

/* With this set, the headers look for the config.h of their own source tree. */
#undef HAVE_CONFIG_H

/* It must come first. */
#include <opensm/osm_config.h>

#include <opensm/osm_base.h>

#endif
