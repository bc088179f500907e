noinst_LTLIBRARIES += record/librecord.la
record_librecord_la_SOURCES = \
	record/fields.c record/fields.h \
	record/json-cable.c \
	record/json-preview.c \
	record/json-status.c \
	record/json.h \
	record/merge.c record/merge.h \
	record/moment.h \
	record/record.c record/record.h \
	record/restore.c record/restore.h \
	record/state-1.c record/state-1.h \
	record/state.c record/state.h \
	record/status.c record/status.h \
	record/view.c record/view.h

# With all that it needs.
RECORD_LIBS = record/librecord.la config/libconfig.la cable/libcable.la route/libroute.la \
	trap/libtrap.la $(GLIB_LIBS) $(JANSSON_LIBS)
