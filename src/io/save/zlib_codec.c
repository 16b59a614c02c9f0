/* One z_stream that is reset between blocks, so that a chunk costs none of the allocations that
 * compress() would make. */
#include "io/save/zlib_codec.h"

#include "base/error.h"

#include <assert.h>

#define ZLIB_CONST
#include <zlib.h>

enum { LEVEL = 3 };

struct zlib_codec {
    z_stream stream;
    zlib_direction direction;
    size_t limit, deflated_limit;
    uint8_t bytes[]; /* the block, then room for it deflated */
};

zlib_codec *zlib_codec_create(allocator *memory, zlib_direction direction, size_t limit) {
    size_t deflated_limit = direction == ZLIB_DEFLATE ? compressBound((uLong)limit) : 0;
    zlib_codec *self = memory_alloc(memory, 1, sizeof *self + limit + deflated_limit);
    if (!self)
        return NULL;
    *self = (zlib_codec){{.zalloc = zlib_alloc, .zfree = zlib_free, .opaque = memory},
                         direction,
                         limit,
                         deflated_limit};
    int result =
        direction == ZLIB_DEFLATE ? deflateInit(&self->stream, LEVEL) : inflateInit(&self->stream);
    if (result == Z_OK)
        return self;
    memory_free(self);
    return NULL;
}

void zlib_codec_destroy(zlib_codec *self) {
    if (!self)
        return;
    if (self->direction == ZLIB_DEFLATE)
        deflateEnd(&self->stream);
    else
        inflateEnd(&self->stream);
    memory_free(self);
}

uint8_t *zlib_codec_input(zlib_codec *self) {
    return self->bytes;
}

static void set_buffers(z_stream *stream, reader from, uint8_t *to, size_t room) {
    stream->next_in = reader_rest(&from);
    stream->avail_in = (uInt)reader_remaining(&from);
    stream->next_out = to;
    stream->avail_out = (uInt)room;
}

reader zlib_codec_deflate(zlib_codec *self, size_t size) {
    assert(self->direction == ZLIB_DEFLATE && size <= self->limit);
    uint8_t *deflated = self->bytes + self->limit;
    deflateReset(&self->stream);
    set_buffers(&self->stream, reader_of(self->bytes, size), deflated, self->deflated_limit);
    int result = deflate(&self->stream, Z_FINISH);
    assert(result == Z_STREAM_END); /* it had compressBound() bytes, and allocates nothing */
    (void)result;
    return reader_of(deflated, self->stream.total_out);
}

bool zlib_codec_inflate(zlib_codec *self, reader deflated, reader *block, islet_error *error) {
    assert(self->direction == ZLIB_INFLATE);
    inflateReset(&self->stream);
    set_buffers(&self->stream, deflated, self->bytes, self->limit);
    int result = inflate(&self->stream, Z_FINISH);
    if (result == Z_MEM_ERROR)
        return fail_memory(error, "zlib");
    if (result != Z_STREAM_END || self->stream.avail_in > 0)
        return fail(error, ISLET_ERROR_CORRUPT, "it does not decompress (%s)",
                    self->stream.msg ? self->stream.msg : "wrong length");
    *block = reader_of(self->bytes, self->stream.total_out);
    return true;
}
