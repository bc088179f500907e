noinst_LTLIBRARIES += config/libconfig.la
config_libconfig_la_SOURCES = \
	config/conf-file.c config/conf-file.h \
	config/engine-list.c config/engine-list.h \
	config/option-types.c config/option-types.h \
	config/options.c config/options.h config/options-parse.c \
	config/pattern.c config/pattern.h \
	config/port-spec.c config/port-spec.h \
	config/value.c config/value.h \
	config/watch-file.c \
	config/watch-file.h \
	config/words.c config/words.h
config_libconfig_la_LIBADD = $(GLIB_LIBS)

dist_doc_DATA = config/opensm.conf.sample

dist_doc_DATA += config/trapguard.rules.yml config/trapguard.dashboard.json config/slurm-drain.sh \
	config/slurm-job-path.sh
EXTRA_DIST += config/trapguard.rules.test.yml

EXTRA_DIST += $(units:=.in) config/trapguard.logrotate config/trapguard.bash

# Made at each run of make, since `make install prefix=...` may change the paths in them.
units = config/trapguard-events.service config/trapguard-listen.service \
	config/trapguard-watch.service
$(units): config-paths-may-change
	$(AM_V_at)$(MKDIR_P) config && text=$$($(SED) -e 's|@bindir[@]|$(bindir)|' \
		-e 's|@sysconfdir[@]|$(sysconfdir)|' $(srcdir)/$@.in) && \
	{ test "$$text" = "$$(cat $@ 2>/dev/null)" || printf '%s\n' "$$text" >$@; }
.PHONY: config-paths-may-change
CLEANFILES += $(units)
if WITH_SYSTEMD
systemdsystemunit_DATA = $(units)
endif

# Both are installed under the command's name.
logrotatedir = $(sysconfdir)/logrotate.d
bashcompletiondir = $(datadir)/bash-completion/completions
logrotate_DATA = config/logrotate/trapguard
bashcompletion_DATA = config/completions/trapguard
CLEANFILES += $(logrotate_DATA) $(bashcompletion_DATA)
config/logrotate/trapguard: config/trapguard.logrotate
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $(srcdir)/config/trapguard.logrotate >$@
config/completions/trapguard: config/trapguard.bash
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $(srcdir)/config/trapguard.bash >$@

EXTRA_DIST += docs/fabric.png
dist_doc_DATA += \
	docs/architecture.md \
	docs/failover.md \
	docs/first-trial.md \
	docs/history.md \
	docs/inband.md \
	docs/install.md \
	docs/integrations.md \
	docs/interop.md \
	docs/json.md \
	docs/outputs.md \
	docs/performance.md \
	docs/runbook.md \
	docs/scan.md \
	docs/socket.md \
	docs/testing.md
