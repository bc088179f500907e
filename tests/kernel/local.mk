# OpenSM and the command on Linux's own MAD layer, in qemu. KERNEL_TESTS are pytest's arguments.
KERNEL_TESTS = $(srcdir)/tests/kernel
debian_packages = tests/kernel/packages

.PHONY: check-kernel clean-kernel
check-kernel: all
	@$(srcdir)/tests/kernel/build-guest.sh tests/kernel/guest $(debian_packages)
	@$(AM_TESTS_ENVIRONMENT) $(PY_LOG_DRIVER) --test-name tests/kernel \
		--log-file tests/kernel/kernel.log --trs-file tests/kernel/kernel.trs \
		-- $(PY_LOG_COMPILER) $(KERNEL_TESTS)
	@grep -qx ':global-test-result: PASS' tests/kernel/kernel.trs || \
		{ grep -Ev '^(PASS|FAIL|ERROR): ' tests/kernel/kernel.log; exit 1; }

mostlyclean-local: clean-kernel
clean-kernel:
	rm -rf tests/kernel/guest $(debian_packages) tests/kernel/kernel.log tests/kernel/kernel.trs

EXTRA_DIST += \
	tests/kernel/agent.py \
	tests/kernel/bridge.py \
	tests/kernel/build-guest.sh \
	tests/kernel/conftest.py \
	tests/kernel/guest.py \
	tests/kernel/init.sh \
	tests/kernel/initramfs.sh \
	tests/kernel/kernel_fabric.py \
	tests/kernel/module/Kbuild \
	tests/kernel/module/adapter.c \
	tests/kernel/module/queues.c \
	tests/kernel/module/vib.h \
	tests/kernel/module/wire.c \
	tests/kernel/test_beside.py \
	tests/kernel/test_first_trial.py \
	tests/kernel/test_inband.py \
	tests/kernel/test_links.py \
	tests/kernel/test_traps.py
