bin_PROGRAMS += tools/trapguard
tools_trapguard_CPPFLAGS = $(AM_CPPFLAGS) $(UMAD_CFLAGS) $(MAD_CFLAGS) $(OPENSM_CFLAGS) \
	$(CURSES_CFLAGS) $(SMARTCOLS_CFLAGS) -DLIBDIR='"$(libdir)"' -DSYSCONFDIR='"$(sysconfdir)"'
tools_trapguard_LDADD = standalone/libstandalone.la $(CORE_LIBS) rmpp/umad/libtransport.la \
	$(UMAD_LIBS) $(MAD_LIBS) $(OPENSM_LIBS) $(CURSES_LIBS) $(SMARTCOLS_LIBS) -ldl -lm

EXTRA_DIST += docs/json.md

# Each folder uses only those that are listed before it.
tools_trapguard_SOURCES = tools/main.c
tools_trapguard_SOURCES += \
	tools/print/csv.c \
	tools/print/csv.h \
	tools/print/stats.c tools/print/stats.h \
	tools/print/columns.c tools/print/columns.h \
	tools/print/fit.c tools/print/fit.h \
	tools/print/hosts.c tools/print/hosts.h \
	tools/print/narrow.c tools/print/narrow.h \
	tools/print/notice.c tools/print/notice.h \
	tools/print/cables.c tools/print/cables.h \
	tools/print/folded.c tools/print/folded.h \
	tools/print/panel.c tools/print/panel.h \
	tools/print/ports.c tools/print/ports.h \
	tools/print/problem.c tools/print/problem.h \
	tools/print/rows.c tools/print/rows.h \
	tools/print/summary.c tools/print/summary.h \
	tools/print/words.c tools/print/words.h \
	tools/print/writer.c tools/print/writer.h
tools_trapguard_SOURCES += \
	tools/cli/input.c \
	tools/cli/input.h \
	tools/cli/key.c tools/cli/key.h \
	tools/cli/message.c tools/cli/message.h \
	tools/cli/name-map.c tools/cli/name-map.h \
	tools/cli/opensm-paths.h \
	tools/cli/options.c tools/cli/options.h \
	tools/cli/process.c tools/cli/process.h \
	tools/cli/watch-paths.h \
	tools/cli/since.c
tools_trapguard_SOURCES += \
	tools/client/ask.c tools/client/ask.h \
	tools/client/call.c tools/client/call.h \
	tools/client/connect.c tools/client/connect.h \
	tools/client/exchange.c tools/client/exchange.h \
	tools/client/selection.c tools/client/selection.h \
	tools/client/targets.c tools/client/targets.h
tools_trapguard_SOURCES += \
	tools/past/events.c tools/past/events.h \
	tools/past/files.c tools/past/files.h
tools_trapguard_SOURCES += \
	tools/exec/exec.c tools/exec/exec.h \
	tools/exec/shell.c tools/exec/shell.h
tools_trapguard_SOURCES += \
	tools/mad/blocks.c tools/mad/blocks.h \
	tools/mad/inband.c tools/mad/inband.h \
	tools/mad/keys.c \
	tools/mad/keys.h \
	tools/mad/local.c tools/mad/local.h \
	tools/mad/open.c tools/mad/open.h \
	tools/mad/registers.c \
	tools/mad/registers.h \
	tools/mad/sa.c tools/mad/sa.h \
	tools/mad/sim.c
tools_trapguard_SOURCES += \
	tools/path/alternatives.c tools/path/alternatives.h \
	tools/path/coverage.c tools/path/coverage.h \
	tools/path/hosts.c tools/path/hosts.h \
	tools/path/json.c \
	tools/path/past.c \
	tools/path/path.c tools/path/path.h \
	tools/path/present.c \
	tools/path/tables.c tools/path/tables.h \
	tools/path/text.c \
	tools/path/trace.c tools/path/trace.h \
	tools/path/troubles.c tools/path/troubles.h \
	tools/path/users.c tools/path/users.h \
	tools/path/words.c
tools_trapguard_SOURCES += \
	tools/order/order.c tools/order/order.h \
	tools/order/orders.c tools/order/orders.h \
	tools/order/preview.c
tools_trapguard_SOURCES += \
	tools/listen/filter.c tools/listen/filter.h \
	tools/listen/names.c tools/listen/names.h \
	tools/listen/printer.c tools/listen/printer.h \
	tools/listen/repeats.c tools/listen/repeats.h \
	tools/listen/subscription.c tools/listen/subscription.h
tools_trapguard_SOURCES += \
	tools/explain/capabilities.c tools/explain/capabilities.h \
	tools/explain/counters.c tools/explain/counters.h \
	tools/explain/explanation.h \
	tools/explain/figures.c \
	tools/explain/figures.h \
	tools/explain/hints.c tools/explain/hints.h \
	tools/explain/json.c \
	tools/explain/link.c tools/explain/link.h \
	tools/explain/readings.c tools/explain/readings.h \
	tools/explain/text.c tools/explain/ticket.c
tools_trapguard_SOURCES += \
	tools/page/bands.c tools/page/bands.h \
	tools/page/families.c tools/page/families.h \
	tools/page/layout.c tools/page/layout.h \
	tools/page/markup.c tools/page/markup.h \
	tools/page/page.c tools/page/page.h \
	tools/page/picture.c tools/page/picture.h \
	tools/page/state.c tools/page/state.h
tools_trapguard_SOURCES += \
	tools/report/html.c \
	tools/report/present.c tools/report/present.h \
	tools/report/ranking.c tools/report/ranking.h \
	tools/report/tables.c \
	tools/report/timeline.c
tools_trapguard_SOURCES += \
	tools/scan/csv.c \
	tools/scan/findings.c tools/scan/findings.h \
	tools/scan/html.c \
	tools/scan/json.c \
	tools/scan/odd.c tools/scan/odd.h \
	tools/scan/session.c tools/scan/session.h \
	tools/scan/subjects.c tools/scan/subjects.h \
	tools/scan/survey.c tools/scan/survey.h \
	tools/scan/text.c \
	tools/scan/watch.c tools/scan/watch.h
tools_trapguard_SOURCES += \
	tools/top/screen.c tools/top/screen.h \
	tools/top/trends.c tools/top/trends.h
tools_trapguard_SOURCES += \
	tools/doctor/config.c tools/doctor/config.h \
	tools/doctor/files.c \
	tools/doctor/findings.c tools/doctor/findings.h \
	tools/doctor/loader.c tools/doctor/loader.h \
	tools/doctor/plugin.c \
	tools/doctor/process.c tools/doctor/process.h \
	tools/doctor/settings.c
tools_trapguard_SOURCES += \
	tools/demo/children.c tools/demo/children.h \
	tools/demo/dump.c \
	tools/demo/fabric.c tools/demo/fabric.h \
	tools/demo/fat-tree.c \
	tools/demo/grep.c \
	tools/demo/plugin-options.c \
	tools/demo/programs.c \
	tools/demo/rehearsal.c \
	tools/demo/roles.c \
	tools/demo/trial.c tools/demo/trial.h
tools_trapguard_SOURCES += \
	tools/cmd/check-config.c \
	tools/cmd/commands.h \
	tools/cmd/demo.c \
	tools/cmd/doctor.c \
	tools/cmd/events.c \
	tools/cmd/explain.c \
	tools/cmd/listen.c \
	tools/cmd/orders.c \
	tools/cmd/path.c \
	tools/cmd/ports.c \
	tools/cmd/reload.c \
	tools/cmd/report.c \
	tools/cmd/scan.c \
	tools/cmd/send.c \
	tools/cmd/status.c \
	tools/cmd/subscribers.c \
	tools/cmd/watch.c \
	tools/cmd/top.c
