// The product's version, which --version prints and every run stores.
#pragma once

#define VMDUEL_VERSION "1.0.0"
