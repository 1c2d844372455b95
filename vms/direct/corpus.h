// The training programs as micros, and a model that makes up more code like theirs.
#pragma once

#include "vms/direct/micro.h"
#include "vms/mine/training.h"

// One micro, as mining sees it.
typedef struct {
    Form variants[VARIANT_COUNT];
    float onward; // how often the next one ran, for each time that this did
} Site;

typedef struct Corpus Corpus;

Corpus *corpus_new(void);
void corpus_free(Corpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Corpus, corpus_free)

// Adds the programs as they load from this machine.
bool corpus_add(Corpus *corpus, const Training *training, const Target *target, GError **error);

// In micros.
unsigned corpus_size(const Corpus *corpus);

enum { LONGEST_SAMPLE = 48 };

// Makes up a straight run of code, and gives the number of its sites.
unsigned corpus_sample(const Corpus *corpus, GRand *random, Site sites[LONGEST_SAMPLE]);
