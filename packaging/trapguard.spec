# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Untried on an RPM system: this has only been built on Debian 12, with rpmbuild --nodeps, and
# its packages have never been installed. The names of the dependencies are meant for Fedora.
#
#     make dist && rpmbuild -tb trapguard-*.tar.gz

# OpenSM loads only a plugin built for its own version. Without the header, which is enough for
# a source package, this is 0.
%global opensm_header %{_includedir}/infiniband/opensm/osm_version.h
%global opensm_version %(grep -so 'OpenSM [0-9][0-9.]*' %{opensm_header} | cut -d' ' -f2 | grep . || echo 0)

%{!?_unitdir:%global _unitdir /usr/lib/systemd/system}

Name:           trapguard
Version:        1.2.0
Release:        1%{?dist}
Summary:        OpenSM plugin that reports and limits InfiniBand link error traps
License:        GPL-2.0-only OR BSD-2-Clause
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc
BuildRequires:  glib2-devel >= 2.56
BuildRequires:  jansson-devel >= 2.11
BuildRequires:  libcsv-devel
BuildRequires:  libsmartcols-devel
BuildRequires:  make
BuildRequires:  ncurses-devel
BuildRequires:  opensm-devel
BuildRequires:  pkgconfig
# For libibmad, libibnetdisc and libibumad.
BuildRequires:  rdma-core-devel
Requires:       opensm%{?_isa} = %{opensm_version}
Requires:       %{name}-tools%{?_isa} = %{version}-%{release}
Suggests:       ibsim-rmpp

%description
An event plugin for the unmodified OpenSM. It reports traps 129 (local link
integrity), 130 (buffer overrun) and 131 (flow control watchdog) to InformInfo
subscribers, and limits them in step with babbling_port_policy. The trapguard
command shows which cable is at fault.

The plugin stays idle until "event_plugin_name trapguard" is added to
opensm.conf and OpenSM is restarted. This package does neither.

%package tools
Summary:        Command that finds the bad cables of an InfiniBand fabric
# The older package has the same files.
Conflicts:      %{name} < 1.2.0
Suggests:       infiniband-diags
Suggests:       jq

%description tools
The trapguard command finds the cables that are down, miswired, slow or counting
errors, and shows which to replace. Its scan and watch run on any node, beside
any subnet manager. It also controls the OpenSM plugin of the package trapguard.

This package installs no subnet manager, and starts none of its own services.

%package -n libibrmpp
Summary:        InfiniBand reliable multi-packet protocol (RMPP) library

%description -n libibrmpp
A segmenter, a sender and a receiver for RMPP in user space, with no I/O.

%package -n libibrmpp-umad
Summary:        Transport for libibrmpp over libibumad
Requires:       libibrmpp%{?_isa} = %{version}-%{release}

%description -n libibrmpp-umad
Runs libibrmpp on a libibumad port, and can capture the packets to a pcap file.

%package -n libibrmpp-devel
Summary:        Development files for libibrmpp
Requires:       libibrmpp%{?_isa} = %{version}-%{release}
Requires:       libibrmpp-umad%{?_isa} = %{version}-%{release}
Requires:       rdma-core-devel%{?_isa}

%description -n libibrmpp-devel
The headers, pkg-config files, manuals and examples of libibrmpp and
libibrmpp-umad.

%package -n ibsim-rmpp
Summary:        RMPP, time-outs and retries for the ibsim InfiniBand simulator
Requires:       ibsim

%description -n ibsim-rmpp
Runs an unmodified libibumad program on ibsim, with a preloaded layer that does
the kernel's part: RMPP, time-outs and retries.

%prep
%setup -q

%build
# LT_SYS_LIBRARY_PATH keeps libtool from writing lib64 into an RPATH.
%configure --disable-silent-rules --docdir=%{_docdir}/%{name} \
    --with-systemdsystemunitdir=%{_unitdir} LT_SYS_LIBRARY_PATH=%{_libdir}:
%make_build

%install
%make_install
find %{buildroot} -name '*.la' -delete
cp -p README.md ChangeLog %{buildroot}%{_docdir}/%{name}
mkdir %{buildroot}%{_docdir}/libibrmpp-devel
mv %{buildroot}%{_docdir}/%{name}/examples %{buildroot}%{_docdir}/libibrmpp-devel

%check
%make_build check-unit VERBOSE=1

# Nothing is enabled, started or restarted, and the trigger of glibc runs ldconfig.
%preun tools
if [ "$1" = 0 ] && [ -d /run/systemd/system ]; then
    systemctl --quiet disable --now trapguard-listen.service trapguard-events.service \
        trapguard-watch.service || :
fi

%files
%{_libdir}/libtrapguard.so

%files tools
%license COPYING
%doc %{_docdir}/%{name}
%config(noreplace) %{_sysconfdir}/logrotate.d/trapguard
%{_bindir}/trapguard
%{_datadir}/bash-completion/completions/trapguard
%{_mandir}/man[578]/trapguard*
%{_unitdir}/trapguard-*.service

%files -n libibrmpp
%license COPYING
%{_libdir}/libibrmpp.so.1*

%files -n libibrmpp-umad
%{_libdir}/libibrmpp-umad.so.1*

%files -n libibrmpp-devel
%doc %{_docdir}/libibrmpp-devel
%{_includedir}/ibrmpp*.h
%{_libdir}/libibrmpp*.so
%{_libdir}/pkgconfig/libibrmpp*.pc
%{_mandir}/man3/ibrmpp*

%files -n ibsim-rmpp
%license COPYING
%{_bindir}/ibsim-rmpp
%{_libdir}/trapguard
%{_mandir}/man1/ibsim-rmpp.1*

%changelog
* Thu Dec 31 2026 The trapguard authors <nobody@trapguard.invalid> - 1.2.0-1
- See ChangeLog.

* Fri Dec 25 2026 The trapguard authors <nobody@trapguard.invalid> - 1.1.0-1
- See ChangeLog.

* Fri Dec 25 2026 The trapguard authors <nobody@trapguard.invalid> - 1.0.0-1
- First release.
