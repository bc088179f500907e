// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Takes ibsim's data socket from umad2sim, at the moment when it is connected.
 *
 * umad2sim keeps its sysfs, the issm device and the control socket. Its receiver is left watching
 * a descriptor that never becomes ready, and so cannot cut MADs short, crash on a class that is
 * not registered, or deadlock with a writer or with the program's exit.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "sim/pkeys.h"
#include "sim/pump.h"

#define EXIT_USAGE 2

static struct tg_settings settings;

/* Before the program runs, and before it holds one of ibsim's ten slots. */
__attribute__((constructor)) static void read_settings(void)
{
	const char *server = getenv("IBSIM_SERVER_NAME");

	if (server && *server) {
		tg_complain("IBSIM_SERVER_NAME is set, but only a local ibsim is supported");
		_exit(EXIT_USAGE);
	}
	if (!tg_settings_read(&settings))
		_exit(EXIT_USAGE);
}

static const char *sockname(void)
{
	return getenv("IBSIM_SOCKNAME") ?: "sim";
}

/* Its abstract name is "SOCKNAME:outN". */
static bool is_data_socket(const struct sockaddr_un *address, socklen_t size)
{
	const char *base = sockname();
	size_t length = strlen(base);

	return size > offsetof(struct sockaddr_un, sun_path) + 1 + length + strlen(":out") &&
	       address->sun_family == AF_UNIX && !address->sun_path[0] &&
	       !memcmp(address->sun_path + 1, base, length) &&
	       !memcmp(address->sun_path + 1 + length, ":out", strlen(":out"));
}

static unsigned int slot_of(const struct sockaddr_un *address)
{
	return strtoul(address->sun_path + 1 + strlen(sockname()) + strlen(":out"), NULL, 10);
}

static int take_over(int fd)
{
	int ours = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	int idle = eventfd(0, EFD_CLOEXEC);

	if (ours < 0 || idle < 0 || dup3(idle, fd, O_CLOEXEC) < 0)
		return -errno;
	close(idle);
	return tg_pump_start(ours, &settings);
}

int connect(int fd, __CONST_SOCKADDR_ARG addr, socklen_t len)
{
	__typeof__(connect) *next = dlsym(RTLD_NEXT, "connect");
	int error = next(fd, addr, len);

	if (error || tg_pump_settings() || !is_data_socket(addr.__sockaddr_un__, len))
		return error;
	/* We may be called before our constructor, from that of another library. */
	read_settings();
	tg_pkeys_init(sockname(), slot_of(addr.__sockaddr_un__));
	error = take_over(fd);
	if (!error)
		return 0;
	tg_complain("cannot start: %s", strerror(-error));
	errno = -error;
	return -1;
}
