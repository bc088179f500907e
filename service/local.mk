# What the fuzzers and unit tests need without the threads. To link it, add $(RECORD_LIBS).
noinst_LTLIBRARIES += service/libshared.la
service_libshared_la_SOURCES = \
	service/control/place.c service/control/place.h \
	service/inband/copier.c service/inband/copier.h \
	service/inband/copy.c service/inband/copy.h \
	service/inband/pages.c \
	service/inband/pages.h \
	service/inband/privacy.c \
	service/inband/request.c service/inband/request.h \
	service/inband/row.c \
	service/inband/server.c service/inband/server.h \
	service/inband/table.c service/inband/table.h
service_libshared_la_LIBADD = rmpp/libcore.la

# To link it, add libshared.la and libhistory.la too.
noinst_LTLIBRARIES += service/libservice.la
service_libservice_la_SOURCES = \
	service/backend.h \
	service/clock.c service/clock.h \
	service/control/cabling.c \
	service/control/lines.c service/control/lines.h \
	service/control/listener.c service/control/listener.h \
	service/control/orders.c \
	service/control/reload.c \
	service/control/reply.c service/control/reply.h \
	service/control/request.c service/control/request.h \
	service/control/server.c service/control/server.h \
	service/copies.c service/copies.h \
	service/file.c service/file.h \
	service/file-lock.c service/file-lock.h \
	service/group.c \
	service/output/history-file.c service/output/history-file.h \
	service/output/history.c service/output/history.h \
	service/output/journal.c \
	service/output/metrics.c \
	service/output/outputs.h \
	service/output/syslog.c \
	service/pass.c service/pass.h \
	service/recent.c service/recent.h \
	service/runner.c service/runner.h \
	service/services.c service/services.h \
	service/store/inventory-file.c \
	service/store/inventory-file.h \
	service/store/plan-files.c \
	service/store/plan-files.h \
	service/store/store.c service/store/store.h \
	service/thread.c service/thread.h \
	service/warnings.c service/warnings.h
