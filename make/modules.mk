# What `make` derives in advance, into $(BUILD)/modules: the default machines' mined rows and VMs,
# for VMC and for WebAssembly, and the two direct VMs.
# Anything else is built on first use, into the user's cache.
#   PREBUILT=...  other engines, or none

# Each file in $(HASHES) holds a hash of some sources, and is written only when that changes. So what
# depends on it is not made again for a new comment.
HASHES = $(BUILD)/hashes

# What is mined is cached under a hash that includes all that decides it.
$(HASHES)/source.checked: $(sort $(wildcard support/*.[ch] compiler/*/*.[ch] vms/mine/*.[ch] \
	vms/direct/* vms/trace/*.[ch] workloads/training/* workloads/lib/*.vmc) \
	$(wildcard vms/generate/skeleton/cells.h vms/generate/operation.[ch]) \
	$(wildcard workloads/training-c/*.[ch]) vms/program/toolchain.c)
# So are libraries, with the code that arranges and links them.
$(HASHES)/builder.checked: $(sort $(wildcard vms/runtime/library.[ch] vms/runtime/assembly.[ch]) \
	support/shuffle.c)
# These only say when to look at $(BUILD)/modules again.
$(HASHES)/generator.checked: $(sort $(wildcard vms/*.isa vms/generate/*.[ch] vms/generate/*/*.h \
	vms/runtime/*.h))
$(HASHES)/engines.checked: $(sort $(wildcard vms/*/*.[ch]))

HASH_FILES := $(addprefix $(HASHES)/,source builder generator engines)
$(HASH_FILES): %: %.checked ;
$(HASH_FILES:=.checked): %.checked: make/hash.sh
	@mkdir -p $(@D)
	$(call step,HASH,$(*F)) make/hash.sh $(filter-out make/%,$^) > $@
	@cmp -s $@ $* || cp $@ $*

FINGERPRINTS = $(patsubst %,$(BUILD)/objects/%_fingerprint.o,source builder engines)
OBJECTS += $(FINGERPRINTS)

$(FINGERPRINTS): $(BUILD)/objects/%_fingerprint.o: $(HASHES)/%
	@mkdir -p $(@D)
	$(call step,CC,$(@F)) echo "const char $*_fingerprint[] = \"$$(cat $<)\";" | \
		$(CC) $(CFLAGS) -xc -c - -o $@

MACHINES := $(shell sed -n 's/^bench=//p' vms/defaults.ini | tr , ' ')
PREBUILT ?= $(MACHINES) \
	$(if $(shell command -v clang-19),$(shell sed -n 's/^prebuilt=//p' vms/defaults.ini | tr , ' '))
PREBUILT_STAMPS := $(addprefix $(BUILD)/stamps/,$(subst :,+,$(PREBUILT)))

PREBUILT_MIXED := $(filter $(MACHINES),$(PREBUILT))

all: $(if $(PREBUILT_MIXED),$(BUILD)/stamps/mixed) $(PREBUILT_STAMPS)

# An entry that has been outdated is never used again, but it would be installed.
$(BUILD)/stamps/cleared: $(HASHES)/source $(HASHES)/builder $(HASHES)/generator
	@rm -rf $(BUILD)/modules $(@D)
	@mkdir -p $(BUILD)/modules $(@D)
	@touch $@

ISA_BUILD = VMDUEL_CACHE=$(BUILD)/modules VMDUEL_CACHE_MIB= $(BUILD)/vmduel isa build

$(PREBUILT_STAMPS): $(BUILD)/stamps/cleared $(HASHES)/engines | $(BUILD)/vmduel
	$(call step,VM,$(subst +,:,$(@F))) $(ISA_BUILD) $(subst +,:,$(@F))
	@touch $@

# They share the handlers that touch no memory, so the second waits for the first.
DIRECT_STAMPS := $(strip $(foreach stamp,$(PREBUILT_STAMPS),$(if $(findstring +direct,$(stamp)),$(stamp))))
$(wordlist 2,$(words $(DIRECT_STAMPS)),$(DIRECT_STAMPS)): | $(firstword $(DIRECT_STAMPS))

# This needs the toolchain for C, which is optional. Without it, the next `make` tries again. The
# training programs' own entries go, since another holds them all.
$(BUILD)/stamps/mixed: $(BUILD)/stamps/cleared $(HASHES)/engines | $(BUILD)/vmduel
	$(call step,VM,$(PREBUILT_MIXED) for WebAssembly) \
	if $(foreach machine,$(PREBUILT_MIXED),$(ISA_BUILD) $(machine) --train mixed &&) true; \
	then touch $@; else echo 'Built without the mixed training set.' >&2; fi
	@rm -f $(BUILD)/modules/program-*.wasm
