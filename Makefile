# `make` builds build/vmduel and installs nothing. Each part adds its own targets in make/.

ifneq ($(filter setup,$(MAKECMDGOALS)),)

# `make setup GOAL...` installs what the goals need, then hands them to a second make, since the
# rest of this file asks the installed packages for their flags as it is read.
GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: setup $(GOALS)

setup:
	@make/setup.sh $(GOALS)
ifneq ($(GOALS),)
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc)) all \
		OMISSIONS=
	@$(MAKE) --no-print-directory $(GOALS)

$(GOALS): setup
	@:
endif

else

BUILD ?= build
CFLAGS ?= -O2 -g

# `$(call step,VERB,WHAT) COMMAND` prints one short line for the command; V=1 prints the command.
ifneq ($(V),1)
step = @$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-8s%s\n' '$(1)' '$(2)';)
endif

# The optional parts that this machine cannot build. Each is a quoted phrase, which `all` prints.
OMISSIONS := $(if $(shell make/find.sh clang),,'the tail and direct engines, which need clang 19')

PACKAGES := glib-2.0 sqlite3 jansson zlib $(or $(shell make/find.sh lua),lua5.4)
# pkg-config answers for all of the packages or for none.
MISSING_PACKAGES := $(strip $(foreach package,$(PACKAGES),\
	$(shell pkg-config --exists $(package) 2>/dev/null || echo $(package))))
CHECK_PACKAGES = $(if $(MISSING_PACKAGES),\
	$(error pkg-config does not find $(MISSING_PACKAGES); run make setup))

WARNINGS := -Wall -Wextra -Werror
# GLib warns of any call that is newer than the oldest release that we support.
GLIB_FLAGS := -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 \
	-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68
PROJECT_FLAGS = -std=gnu11 -D_GNU_SOURCE -I. $(GLIB_FLAGS) $(PACKAGE_FLAGS) $(WARNINGS)$(CHECK_PACKAGES)
PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
LIBRARIES := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lm -ldl
LINK = $(call step,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@
ARCHIVE = $(call step,AR,$@) rm -f $@ && $(AR) qcs $@ $^

# What needs LLVM is built apart, into a library that is loaded on demand.
SOURCES := $(sort $(shell find support compiler vms runner $(wildcard dashboards) -name '*.c' \
	-not -path '*/llvm/*' -not -path '*/node_modules/*'))
OBJECTS = $(SOURCES:%.c=$(BUILD)/objects/%.o)
MAIN = $(BUILD)/objects/runner/commands/main.o

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all clean

all: $(BUILD)/vmduel
	@$(if $(OMISSIONS),printf 'Built without %s.\n' $(OMISSIONS) >&2,:)

include $(sort $(wildcard make/*.mk))

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(call step,CC,$<) $(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libvmduel.a: $(filter-out $(MAIN),$(OBJECTS))
	$(ARCHIVE)

$(BUILD)/vmduel: $(MAIN) $(BUILD)/libvmduel.a | $(BUILD)/share
	$(LINK)

$(BUILD)/share:
	@mkdir -p $(@D)
	@ln -sfnr . $@

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)

endif
