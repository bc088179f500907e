# Copied into the build tree, where the uninstalled command looks for them.
pkglibexec_SCRIPTS = demo/trapguard-demo demo/trapguard-rehearsal demo/trapguard-trials
demo/trapguard-demo: demo/trapguard-demo.sh
demo/trapguard-rehearsal: demo/trapguard-rehearsal.sh
demo/trapguard-trials: demo/trapguard-trials.sh
$(pkglibexec_SCRIPTS):
	$(AM_V_GEN)$(MKDIR_P) demo && $(INSTALL_SCRIPT) $(srcdir)/$@.sh $@

EXTRA_DIST += demo/trapguard-demo.sh demo/trapguard-rehearsal.sh demo/trapguard-trials.sh
CLEANFILES += $(pkglibexec_SCRIPTS)

tools_trapguard_SOURCES += \
	demo/cast.c demo/cast.h \
	demo/dump.c \
	demo/fabric.c demo/fabric.h \
	demo/rehearsal.c demo/rehearsal.h
