/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The core's operations, inside OpenSM. Their context is a struct tg_plugin. */
#ifndef PLUGIN_OPS_H
#define PLUGIN_OPS_H

#include "plugin/state.h"

extern const struct tg_sm_ops tg_opensm_ops;

#endif
