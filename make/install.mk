# Installing and packaging. All of vmduel lies in PREFIX/lib/vmduel, laid out as in the build
# folder, so it finds its files wherever the tree is moved.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*VMDUEL_VERSION "\(.*\)"/\1/p' runner/version.h)
RELEASE := vmduel-$(VERSION)
ROOT = $(DESTDIR)$(PREFIX)
INSTALLED_HOME = $(ROOT)/lib/vmduel

# What vmduel reads as it runs: ISAs, the headers that generated C includes, programs and scripts.
SHARE_FILES = $(shell find compiler/ops support runner/workload vms workloads -type f \
	\( -not -name '*.c' -o -path 'workloads/*' \) -not -path 'runner/*.h')

.PHONY: install uninstall dist deb test-install

$(BUILD)/vmduel.1: packaging/vmduel.1.in packaging/manual.sh $(BUILD)/vmduel
	packaging/manual.sh $(BUILD)/vmduel > $@

install: all $(BUILD)/vmduel.1
	rm -rf "$(INSTALLED_HOME)"
	install -D -t "$(INSTALLED_HOME)" $(BUILD)/vmduel $(JIT_LIBRARY)
	mkdir -p "$(INSTALLED_HOME)/share"
	@cp --parents $(SHARE_FILES) "$(INSTALLED_HOME)/share"
	[ ! -d $(BUILD)/modules ] || cp -R $(BUILD)/modules "$(INSTALLED_HOME)"
	chmod -R u=rwX,go=rX "$(INSTALLED_HOME)"
	[ -d "$(ROOT)/bin" ] || install -d "$(ROOT)/bin"
	ln -sfn ../lib/vmduel/vmduel "$(ROOT)/bin/vmduel"
	install -D -m 644 -t "$(ROOT)/share/man/man1" $(BUILD)/vmduel.1
	install -D -m 644 packaging/completion.bash "$(ROOT)/share/bash-completion/completions/vmduel"
	install -D -m 644 -t "$(ROOT)/share/doc/vmduel" LICENSE CITATION.cff $(wildcard *.md)
	install -D -m 644 -t "$(ROOT)/share/doc/vmduel/docs" $(wildcard docs/*.*)
	install -D -m 644 -t "$(ROOT)/share/doc/vmduel/docs/internals" $(wildcard docs/internals/*)

uninstall:
	rm -rf "$(INSTALLED_HOME)" "$(ROOT)/share/doc/vmduel"
	rm -f "$(ROOT)/bin/vmduel" "$(ROOT)/share/man/man1/vmduel.1" \
		"$(ROOT)/share/bash-completion/completions/vmduel"

# The tarball carries the report's page, newer than its sources, so it builds without Node.
dist: $(PAGE)
	@mkdir -p $(BUILD)
	git ls-files -z > $(BUILD)/dist-files
	tar --create --gzip --file $(BUILD)/$(RELEASE).tar.gz --transform 's,^,$(RELEASE)/,S' \
		--owner 0 --group 0 --null --files-from $(BUILD)/dist-files $(PAGE)

deb: all
	rm -rf $(BUILD)/deb
	umask 022 && $(MAKE) install DESTDIR=$(BUILD)/deb/debian/vmduel PREFIX=/usr
	packaging/deb.sh $(BUILD)/deb $(VERSION)

test-install: dist deb
	tests/install/check.sh $(BUILD)/$(RELEASE).tar.gz $(BUILD)/vmduel_$(VERSION)_*.deb
