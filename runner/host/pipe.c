#include "runner/host/pipe.h"

#include <stdio.h>

GBytes *pipe_receive(int descriptor) {
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(descriptor);
    g_io_channel_set_close_on_unref(channel, TRUE);
    g_io_channel_set_encoding(channel, NULL, NULL);
    g_io_channel_set_buffer_size(channel, 1 << 16);
    char *data = NULL;
    gsize size = 0;
    g_io_channel_read_to_end(channel, &data, &size, NULL);
    return g_bytes_new_take(data, size);
}

bool pipe_send(int descriptor, GBytes *bytes) {
    FILE *file = fdopen(descriptor, "w");
    size_t size = g_bytes_get_size(bytes);
    bool is_whole = file && fwrite(g_bytes_get_data(bytes, NULL), 1, size, file) == size;
    return file && fclose(file) == 0 && is_whole;
}
