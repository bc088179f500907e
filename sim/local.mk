ibsimlayerdir = $(pkglibdir)
ibsimlayer_LTLIBRARIES = sim/libibsim-rmpp.la
sim_libibsim_rmpp_la_SOURCES = \
	sim/agents.c sim/agents.h \
	sim/attach.c \
	sim/datagram.h \
	sim/faults.c sim/faults.h \
	sim/inbox.c sim/inbox.h \
	sim/pkeys.c sim/pkeys.h \
	sim/pump.c sim/pump.h \
	sim/responses.c \
	sim/settings.c sim/settings.h \
	sim/traffic.c sim/traffic.h \
	sim/umad.c \
	sim/unserved.c sim/unserved.h \
	sim/wire.c sim/wire.h
sim_libibsim_rmpp_la_CPPFLAGS = $(AM_CPPFLAGS) $(UMAD_CFLAGS)
sim_libibsim_rmpp_la_LIBADD = rmpp/libcore.la $(UMAD_LIBS) -ldl
# The core stays hidden, or it would take the place of a program's own libibrmpp.
sim_libibsim_rmpp_la_LDFLAGS = -module -avoid-version \
	-export-symbols-regex '^(umad_.*|connect)$$'

if WITH_STRICT
ibsimlayer_PROGRAMS = sim/ibsim-strict
sim_ibsim_strict_SOURCES = \
	sim/strict/agent.c sim/strict/agent.h \
	sim/strict/child.c \
	sim/strict/clients.c sim/strict/clients.h \
	sim/strict/commands.c sim/strict/commands.h \
	sim/strict/console.c \
	sim/strict/counters.c \
	sim/strict/counters.h \
	sim/strict/delays.c \
	sim/strict/dump.c \
	sim/strict/ibsim.c sim/strict/ibsim.h \
	sim/strict/links.c sim/strict/links.h \
	sim/strict/main.c \
	sim/strict/mkey.c \
	sim/strict/model.c sim/strict/model.h \
	sim/strict/portinfo.c sim/strict/portinfo.h \
	sim/strict/power.c \
	sim/strict/protocol.c sim/strict/protocol.h \
	sim/strict/questions.c sim/strict/questions.h \
	sim/strict/registers.c \
	sim/strict/registers.h \
	sim/strict/relay.c sim/strict/relay.h \
	sim/strict/traps.c sim/strict/traps.h
sim_ibsim_strict_CPPFLAGS = $(AM_CPPFLAGS) $(UMAD_CFLAGS) $(MAD_CFLAGS)
sim_ibsim_strict_LDADD = $(MAD_LIBS) $(GLIB_LIBS)
endif

bin_SCRIPTS = sim/ibsim-rmpp
sim/ibsim-rmpp: sim/ibsim-rmpp.sh Makefile
	$(AM_V_GEN)$(MKDIR_P) sim && \
	relative=$$(realpath -ms --relative-to='$(bindir)' '$(pkglibdir)') && \
	$(SED) -e 's|[@]libdir@|$(libdir)|g' -e 's|[@]pkglibdir@|$(pkglibdir)|g' \
		-e "s|[@]bin_to_pkglib@|$$relative|g" -e 's|[@]VERSION@|$(VERSION)|g' \
		$(srcdir)/sim/ibsim-rmpp.sh >$@.new && chmod +x $@.new && mv $@.new $@

EXTRA_DIST += sim/ibsim-rmpp.sh
CLEANFILES += sim/ibsim-rmpp

# The layer is preloaded by name; nothing links to it.
.PHONY: install-ibsim-layer uninstall-ibsim-layer
install-data-hook: install-ibsim-layer
install-ibsim-layer:
	rm -f '$(DESTDIR)$(ibsimlayerdir)/libibsim-rmpp.la'

uninstall-local: uninstall-ibsim-layer
uninstall-ibsim-layer:
	rm -f '$(DESTDIR)$(ibsimlayerdir)/libibsim-rmpp.so'
