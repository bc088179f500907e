# The forms that the plugin and the command share.
noinst_LTLIBRARIES += service/libforms.la
service_libforms_la_SOURCES = service/backend.h service/json.c service/json.h
service_libforms_la_SOURCES += service/control-place.c service/control-place.h
service_libforms_la_LIBADD = $(JANSSON_LIBS)

noinst_LTLIBRARIES += service/libservice.la
service_libservice_la_SOURCES = service/history.c service/history.h
service_libservice_la_SOURCES += service/control.c service/control.h
service_libservice_la_SOURCES += service/control-listener.c service/control-listener.h
service_libservice_la_SOURCES += service/control-reload.c service/control-reload.h
service_libservice_la_SOURCES += service/control-reply.c service/control-reply.h
service_libservice_la_SOURCES += service/request.c service/request.h
service_libservice_la_SOURCES += service/services.c service/services.h
service_libservice_la_SOURCES += service/file.c service/file.h
service_libservice_la_SOURCES += service/journal.c service/journal.h
service_libservice_la_SOURCES += service/metrics.c service/metrics.h
service_libservice_la_SOURCES += service/metrics-worst.c service/metrics-worst.h
service_libservice_la_SOURCES += service/outputs.c service/outputs.h
service_libservice_la_SOURCES += service/outputs-gate.c service/outputs-gate.h
service_libservice_la_SOURCES += service/state.c service/state.h
service_libservice_la_SOURCES += service/state-format.c service/state-format.h
service_libservice_la_SOURCES += service/syslog.c service/syslog.h
service_libservice_la_SOURCES += service/outputs-round.h
service_libservice_la_LIBADD = service/libforms.la
EXTRA_DIST += docs/outputs.md

EXTRA_DIST += docs/socket.md
