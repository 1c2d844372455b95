# The report's page: bundled by Node at build time and embedded in the program.

NODE := $(shell make/find.sh node)
PAGE := dashboards/built/page.html
PAGE_SOURCES := $(shell find dashboards/page -type f) dashboards/bundle.js
PAGE_PACKAGES := dashboards/node_modules/.package-lock.json
PAGE_TOOL := cd dashboards && node_modules/.bin
PRETTIER_FILES := --config package.json . ../tools/differential
BROWSER_TESTS := test-dashboards-chromium test-dashboards-firefox

.PHONY: $(BROWSER_TESTS)
.PHONY: setup-dashboards lint-dashboards test test-dashboards screenshot benchmark-report

# Fetched only when needed, so a tarball that carries the page builds without Node.
.SECONDARY: $(PAGE_PACKAGES)
$(PAGE_PACKAGES): dashboards/package-lock.json
	@$(if $(NODE),:,echo "The report's page needs Node.js 18 or later, with npm." >&2; exit 1)
	$(call step,NPM,dashboards) cd dashboards && npm ci --loglevel=error >/dev/null || \
		{ echo "make NODE= builds without the report's page." >&2; exit 1; }

setup-dashboards: $(PAGE_PACKAGES)

$(PAGE): $(PAGE_SOURCES) $(PAGE_PACKAGES)
	$(call step,BUNDLE,$@) $(NODE) dashboards/bundle.js

HAS_PAGE := $(or $(NODE),$(wildcard $(PAGE)))
ifneq ($(HAS_PAGE),)
$(BUILD)/objects/dashboards/report.o: $(PAGE)
else
$(BUILD)/objects/dashboards/report.o: PROJECT_FLAGS += -DWITHOUT_PAGE
OMISSIONS += 'the HTML report, which needs Node.js 18 or later with npm'
endif

lint-dashboards: $(PAGE_PACKAGES)
	$(PAGE_TOOL)/prettier --check $(PRETTIER_FILES)
	$(PAGE_TOOL)/eslint .
	dashboards/node_modules/.bin/eslint --config dashboards/eslint.config.js tools
	$(PAGE_TOOL)/tsc

test: test-dashboards
test-dashboards: $(BROWSER_TESTS)
$(BROWSER_TESTS): test-dashboards-%: all $(PAGE_PACKAGES)
	VMDUEL_BROWSER=$* VMDUEL=$(abspath $(BUILD))/vmduel VMDUEL_CACHE=$(abspath $(BUILD))/test-cache \
		node --test --test-concurrency=2 --test-reporter=spec dashboards/tests/*_test.js

# The default suite, in a database of its own. It is measured again whenever the program changes.
SHOWN_RUN = $(BUILD)/shown-run
$(SHOWN_RUN).html: $(BUILD)/vmduel | all
	rm -f $(SHOWN_RUN).db*
	$< bench --db $(SHOWN_RUN).db --html $@

screenshot: $(SHOWN_RUN).html $(PAGE_PACKAGES)
	node dashboards/tools/screenshot.js $< docs/report.png

benchmark-report: $(SHOWN_RUN).html $(PAGE_PACKAGES)
	hyperfine -N --runs 5 '$(BUILD)/vmduel report --db $(SHOWN_RUN).db -o $<'
	node dashboards/tools/timings.js $<
