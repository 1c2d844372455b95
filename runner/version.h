// The product's version, which --version prints and every run stores.
#pragma once

#define VMDUEL_VERSION "0.1.0"
