# What `make` derives in advance, into $(BUILD)/modules: the default machines' mined rows and VMs,
# and the two fastest direct VMs. Anything else is built on first use, into the user's cache.
#   PREBUILT=...  other engines, or none

# What is mined is cached under a hash that includes all that decides it.
MINING_SOURCES := $(sort $(wildcard compiler/*/*.[ch] vms/mine/*.[ch] vms/direct/*.[ch] \
	workloads/training/* workloads/lib/*.vmc) vms/generate/skeleton/cells.h vms/generate/operation.c)
OBJECTS += $(BUILD)/objects/fingerprint.o

$(BUILD)/objects/fingerprint.o: $(MINING_SOURCES)
	@mkdir -p $(@D)
	@echo 'const char source_fingerprint[] = "'"$$(cat $^ | md5sum | cut -c-32)"'";' | \
		$(CC) $(CFLAGS) -xc -c - -o $@

PREBUILT ?= $(shell sed -n 's/^bench=//p' vms/defaults.ini | tr , ' ') \
	$(if $(shell command -v clang-19),$(shell sed -n 's/^direct=//p' vms/defaults.ini | tr , ' '))
PREBUILT_STAMPS := $(addprefix $(BUILD)/stamps/,$(subst :,+,$(PREBUILT)))

all: $(PREBUILT_STAMPS)

$(BUILD)/stamps/cleared: $(BUILD)/objects/fingerprint.o $(wildcard vms/*.isa vms/generate/*.c vms/generate/*/*.h)
	@rm -rf $(BUILD)/modules $(@D)
	@mkdir -p $(BUILD)/modules $(@D)
	@touch $@

$(PREBUILT_STAMPS): $(BUILD)/stamps/cleared $(BUILD)/vmduel
	VMDUEL_CACHE=$(BUILD)/modules $(BUILD)/vmduel isa build $(subst +,:,$(@F))
	@touch $@
