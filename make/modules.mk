# What `make` derives in advance, into $(BUILD)/modules: the default machines' mined rows and VMs,
# and the two fastest direct VMs. Anything else is built on first use, into the user's cache.
#   PREBUILT=...  other engines, or none

# What is mined is cached under a hash that includes all that decides it.
MINING_SOURCES := $(sort $(wildcard support/*.[ch] compiler/*/*.[ch] vms/mine/*.[ch] vms/direct/*.[ch] \
	workloads/training/* workloads/lib/*.vmc) vms/generate/skeleton/cells.h vms/generate/operation.c)
# So are modules, with the code that arranges and links them.
BUILDER_SOURCES := vms/runtime/library.c vms/runtime/library.h vms/runtime/assembly.c \
	vms/runtime/assembly.h support/shuffle.c
FINGERPRINTS = $(BUILD)/objects/source_fingerprint.o $(BUILD)/objects/builder_fingerprint.o
OBJECTS += $(FINGERPRINTS)

$(BUILD)/objects/source_fingerprint.o: $(MINING_SOURCES)
$(BUILD)/objects/builder_fingerprint.o: $(BUILDER_SOURCES)
$(FINGERPRINTS):
	@mkdir -p $(@D)
	$(call step,HASH,$@) echo 'const char $(basename $(@F))[] = "'"$$(cat $^ | md5sum | cut -c-32)"'";' | \
		$(CC) $(CFLAGS) -xc -c - -o $@

PREBUILT ?= $(shell sed -n 's/^bench=//p' vms/defaults.ini | tr , ' ') \
	$(if $(shell command -v clang-19),$(shell sed -n 's/^direct=//p' vms/defaults.ini | tr , ' '))
PREBUILT_STAMPS := $(addprefix $(BUILD)/stamps/,$(subst :,+,$(PREBUILT)))

all: $(PREBUILT_STAMPS)

$(BUILD)/stamps/cleared: $(FINGERPRINTS) $(wildcard vms/*.isa vms/generate/*.c vms/generate/*/*.h \
		vms/runtime/*.h)
	@rm -rf $(BUILD)/modules $(@D)
	@mkdir -p $(BUILD)/modules $(@D)
	@touch $@

$(PREBUILT_STAMPS): $(BUILD)/stamps/cleared $(BUILD)/vmduel
	$(call step,VM,$(subst +,:,$(@F))) VMDUEL_CACHE=$(BUILD)/modules VMDUEL_CACHE_MIB= \
		$(BUILD)/vmduel isa build $(subst +,:,$(@F))
	@touch $@
