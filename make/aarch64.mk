# `make test-aarch64` cross-compiles the compiler, the runtime and the generated VMs, and runs the
# conformance programs under qemu-user.

AARCH64 = $(abspath $(BUILD))/aarch64
AARCH64_LIBRARIES = $(AARCH64)/sysroot/usr/lib/aarch64-linux-gnu
AARCH64_GLIB = -isystem $(AARCH64)/sysroot/usr/include/glib-2.0 \
	-isystem $(AARCH64_LIBRARIES)/glib-2.0/include
AARCH64_ENGINES ?= s8 s16:goto r16:tail:guard r32:direct:guard r32:guard \
	r32:goto:cc=aarch64-linux-gnu-gcc native:guard tree ir

.PHONY: test-aarch64

$(AARCH64_LIBRARIES):
	tests/aarch64/sysroot.sh $(AARCH64)/sysroot

# vmduel's default compiler, as the emulated program finds it on its PATH.
$(AARCH64)/bin/clang-19:
	@mkdir -p $(@D)
	printf '#!/bin/sh\nexec %s --target=aarch64-linux-gnu "$$@"\n' "$$(command -v clang-19)" > $@
	chmod +x $@

$(BUILD)/conformance: $(BUILD)/objects/tests/aarch64/conformance.o $(BUILD)/libvmduel.a \
		| $(BUILD)/share
	$(LINK)

test-aarch64: $(AARCH64_LIBRARIES) $(AARCH64)/bin/clang-19
	@$(MAKE) --silent BUILD=$(AARCH64) CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
		SOURCES='$(filter support/% compiler/% vms/%,$(SOURCES))' PACKAGE_FLAGS='$(AARCH64_GLIB)' \
		LIBRARIES='-L$(AARCH64_LIBRARIES) -Wl,-rpath-link,$(AARCH64_LIBRARIES) -lglib-2.0 -lm' \
		$(AARCH64)/conformance
	PATH="$(AARCH64)/bin:$$PATH" VMDUEL_CACHE=$(AARCH64)/cache qemu-aarch64 \
		-L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(AARCH64_LIBRARIES) \
		$(AARCH64)/conformance $(AARCH64_ENGINES)
