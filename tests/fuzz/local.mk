# A target NAME is tests/fuzz/fuzz-NAME.c and a line here. FUZZ_NAME, with _ for -, has what else
# it is built from: sources, which are compiled again for the fuzzer, and flags.
FUZZ_TARGETS =

FUZZ_TARGETS += rmpp-receiver
FUZZ_rmpp_receiver = $(rmpp_libcore_la_SOURCES)

FUZZ_TARGETS += rmpp-sender
FUZZ_rmpp_sender = $(rmpp_libcore_la_SOURCES)

FUZZ_TARGETS += notice
FUZZ_notice = trap/notice.c trap/inform.c trap/text.c $(GLIB_LIBS)

FUZZ_TARGETS += options
FUZZ_options = $(config_libconfig_la_SOURCES) fabric/labels.c fabric/names.c trap/text.c $(GLIB_LIBS)

FUZZ_TARGETS += conf-file
FUZZ_conf_file = $(FUZZ_options)

FUZZ_TARGETS += request
FUZZ_request = service/control/request.c config/pattern.c config/port-spec.c config/value.c \
	fabric/labels.c fabric/names.c trap/text.c $(GLIB_LIBS) $(JANSSON_LIBS)

FUZZ_RECORD = record/cable-fields.c record/codec.c record/fields.c record/json.c record/layout.c \
	cable/record.c cable/cause.c cable/event.c \
	fabric/labels.c fabric/names.c cable/signal.c trap/text.c $(GLIB_LIBS) $(JANSSON_LIBS)

FUZZ_LEDGER = record/state.c record/state-1.c record/inventory.c \
	$(cable_libcable_la_SOURCES) $(route_libroute_la_SOURCES) $(fabric_libfabric_la_SOURCES) \
	$(mad_libmad_la_SOURCES) \
	trap/bit-errors.c trap/port-counters.c trap/port-info.c trap/register-query.c trap/registers.c \
	trap/training.c $(filter-out cable/% fabric/%,$(FUZZ_RECORD))

FUZZ_TARGETS += state
FUZZ_state = $(FUZZ_LEDGER)

FUZZ_TARGETS += inventory
FUZZ_inventory = $(FUZZ_LEDGER)

FUZZ_TARGETS += inband-server
FUZZ_inband_server = $(filter service/inband/%,$(service_libshared_la_SOURCES)) \
	$(rmpp_libcore_la_SOURCES) $(FUZZ_LEDGER)

FUZZ_TARGETS += inband-copier
FUZZ_inband_copier = $(FUZZ_inband_server)

FUZZ_TARGETS += inband-table
FUZZ_inband_table = service/inband/table.c service/inband/row.c $(FUZZ_RECORD)

FUZZ_TARGETS += history
FUZZ_history = $(history_libhistory_la_SOURCES) $(FUZZ_RECORD)

FUZZ_TARGETS += plan
FUZZ_plan = $(plan_libplan_la_SOURCES) $(fabric_libfabric_la_SOURCES) \
	$(trap_libtrap_la_SOURCES) config/pattern.c config/port-spec.c config/value.c \
	$(CSV_LIBS) $(GLIB_LIBS)

FUZZ_TARGETS += registers
FUZZ_registers = trap/bit-errors.c trap/register-query.c trap/registers.c trap/text.c \
	trap/training.c $(GLIB_LIBS)

FUZZ_CC = clang
FUZZ_SANITIZE = -std=gnu11 -g -O1 -Wall -Wextra -fsanitize=fuzzer,address,undefined \
	-fno-sanitize-recover=all

# Each target runs until it reaches either limit. Seed 0 is a random one.
FUZZ_SECONDS = 60
FUZZ_RUNS = -1
FUZZ_SEED = 0
FUZZ_FLAGS =

FUZZ_PARTS = $(FUZZ_$(subst -,_,$*))
FUZZ_FILES = $(addprefix $(top_srcdir)/,tests/fuzz/fuzz-$*.c $(filter %.c,$(FUZZ_PARTS)))

# Always built anew, which takes a few seconds and can never test stale code.
fuzz/%: fuzz-force
	$(AM_V_CCLD)$(MKDIR_P) fuzz && $(FUZZ_CC) $(DEFS) -I. $(AM_CPPFLAGS) $(FUZZ_SANITIZE) -o $@ \
		$(FUZZ_FILES) $(filter-out %.c %.h,$(FUZZ_PARTS))

fuzz: $(addprefix fuzz/,$(FUZZ_TARGETS))
	@$(top_srcdir)/tests/fuzz/run.sh \
		'-max_total_time=$(FUZZ_SECONDS) -runs=$(FUZZ_RUNS) -seed=$(FUZZ_SEED) $(FUZZ_FLAGS)' $^

clean-local: clean-fuzz
clean-fuzz:
	rm -rf fuzz

.PHONY: fuzz fuzz-force clean-fuzz
EXTRA_DIST += tests/fuzz/run.sh tests/fuzz/input.h tests/fuzz/rmpp-driver.h \
	tests/fuzz/row.h tests/fuzz/text.h tests/fuzz/seeds \
	tests/fuzz/conf-file.dict tests/fuzz/history.dict tests/fuzz/inband-table.dict \
	tests/fuzz/notice.dict tests/fuzz/options.dict tests/fuzz/plan.dict \
	tests/fuzz/registers.dict tests/fuzz/request.dict tests/fuzz/state.dict \
	$(FUZZ_TARGETS:%=tests/fuzz/fuzz-%.c)
