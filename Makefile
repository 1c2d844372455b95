# `make` builds build/vmduel and installs nothing. Each part adds its own targets in make/.

ifneq ($(filter setup,$(MAKECMDGOALS)),)

# `make setup GOAL...` installs what the goals need, then hands them to a second make, since the
# rest of this file asks the installed packages for their flags as it is read.
GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: setup $(GOALS)

setup:
	@make/setup.sh $(GOALS)
ifneq ($(GOALS),)
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc)) all
	@$(MAKE) --no-print-directory $(GOALS)

$(GOALS): setup
	@:
endif

else

BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES := glib-2.0 lua5.4 sqlite3 jansson zlib

WARNINGS := -Wall -Wextra -Werror
# GLib warns of any call that is newer than the oldest release that we support.
GLIB_FLAGS := -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 \
	-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68
PROJECT_FLAGS = -std=gnu11 -D_GNU_SOURCE -I. $(GLIB_FLAGS) $(PACKAGE_FLAGS) $(WARNINGS)
PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(PACKAGES)))
LIBRARIES := $(shell pkg-config --silence-errors --libs $(PACKAGES)) -lm -ldl

# Sources under a module/ folder are built apart, into something that is loaded on demand.
SOURCES := $(sort $(shell find compiler vms runner $(wildcard dashboards) -name '*.c' \
	-not -path '*/module/*' -not -path '*/node_modules/*'))
OBJECTS = $(SOURCES:%.c=$(BUILD)/objects/%.o)
MAIN = $(BUILD)/objects/runner/main.o

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all clean

all: $(BUILD)/vmduel

include $(sort $(wildcard make/*.mk))

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libvmduel.a: $(filter-out $(MAIN),$(OBJECTS))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/vmduel: $(MAIN) $(BUILD)/libvmduel.a | $(BUILD)/share
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/share:
	@mkdir -p $(@D)
	ln -sfnr . $@

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)

endif
