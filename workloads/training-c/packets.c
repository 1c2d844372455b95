// Builds network packets in big-endian bytes, checks them, and tracks their flows in an open table.
#include "training.h"

enum { HEADER = 16, FLOWS = 256 };

typedef struct {
    uint32_t source, sequence;
    uint16_t port, length;
} Header;

typedef struct {
    uint64_t key, bytes;
    uint32_t expected;
    int late;
} Flow;

static void put16(uint8_t *at, unsigned value) {
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

static unsigned get16(const uint8_t *at) {
    return at[0] << 8 | at[1];
}

static uint32_t get32(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3];
}

static unsigned complement_sum(const uint8_t *bytes, size_t size) {
    uint32_t sum = 0;
    for (size_t i = 0; i + 1 < size; i += 2)
        sum += get16(bytes + i);
    while (sum >> 16)
        sum = (sum & 0xffff) + (sum >> 16);
    return ~sum & 0xffff;
}

__attribute__((noinline)) static void encode(uint8_t *packet, const Header *header) {
    put16(packet, header->source >> 16);
    put16(packet + 2, header->source);
    put16(packet + 4, header->sequence >> 16);
    put16(packet + 6, header->sequence);
    put16(packet + 8, header->port);
    put16(packet + 10, header->length);
    put16(packet + 12, 0);
    put16(packet + 12, complement_sum(packet, HEADER + header->length));
}

__attribute__((noinline)) static bool receive(Flow *flows, const uint8_t *packet) {
    Header header = {get32(packet), get32(packet + 4), get16(packet + 8), get16(packet + 10)};
    if (complement_sum(packet, HEADER + header.length) != 0)
        return false;
    uint64_t key = (uint64_t)header.source << 16 | header.port;
    size_t slot = key % 251;
    while (flows[slot].key && flows[slot].key != key)
        slot = (slot + 1) % FLOWS;
    Flow *flow = &flows[slot];
    flow->key = key;
    flow->bytes += header.length;
    if (header.sequence < flow->expected)
        flow->late++;
    else
        flow->expected = header.sequence + header.length;
    return true;
}

int main(void) {
    static Flow flows[FLOWS];
    static uint8_t packet[HEADER + 32];
    int damaged = 0;
    for (int i = 0; i < 2800; i++) {
        int draw = random_below(1 << 16);
        encode(packet, &(Header){0x0a000001 + draw % 50 * 777, 20 * i + draw % 4096,
                                 (uint16_t)(8000 + draw % 3), (uint16_t)(draw >> 12 << 1)});
        packet[HEADER + i % 32] ^= i % 9 == 0;
        damaged += !receive(flows, packet);
    }
    for (int i = 0; i < FLOWS; i++)
        note((int64_t)flows[i].bytes * flows[i].late + damaged);
    return finish();
}
