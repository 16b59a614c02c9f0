#include "io/save/packer.h"

#include "base/error.h"

#include <assert.h>

#define ZLIB_CONST
#include <zlib.h>

enum { LEVEL = 3 };

struct packer {
    z_stream stream;
    packer_job job;
    size_t limit, packed_limit;
    uint8_t bytes[]; /* the block, then room to pack it */
};

static void *take(void *memory, uInt count, uInt size) {
    return memory_alloc(memory, count, size);
}

static void give_back(void *memory, void *block) {
    (void)memory;
    memory_free(block);
}

packer *packer_create(allocator *memory, packer_job job, size_t limit) {
    size_t packed_limit = job == PACKING ? compressBound(limit) : 0;
    packer *self = memory_alloc(memory, 1, sizeof *self + limit + packed_limit);
    if (!self)
        return NULL;
    *self =
        (packer){{.zalloc = take, .zfree = give_back, .opaque = memory}, job, limit, packed_limit};
    if ((job == PACKING ? deflateInit(&self->stream, LEVEL) : inflateInit(&self->stream)) == Z_OK)
        return self;
    memory_free(self);
    return NULL;
}

void packer_destroy(packer *self) {
    if (self)
        (self->job == PACKING ? deflateEnd : inflateEnd)(&self->stream);
    memory_free(self);
}

uint8_t *packer_block(packer *self) {
    return self->bytes;
}

static void aim(z_stream *stream, reader from, uint8_t *to, size_t room) {
    stream->next_in = reader_rest(&from);
    stream->avail_in = (uInt)reader_remaining(&from);
    stream->next_out = to;
    stream->avail_out = (uInt)room;
}

reader packer_pack(packer *self, size_t size) {
    uint8_t *packed = self->bytes + self->limit;
    deflateReset(&self->stream);
    aim(&self->stream, reader_of(self->bytes, size), packed, self->packed_limit);
    int result = deflate(&self->stream, Z_FINISH);
    assert(result == Z_STREAM_END); /* it had compressBound() bytes, and allocates nothing */
    (void)result;
    return reader_of(packed, self->stream.total_out);
}

bool packer_unpack(packer *self, reader packed, reader *block, islet_error *error) {
    inflateReset(&self->stream);
    aim(&self->stream, packed, self->bytes, self->limit);
    int result = inflate(&self->stream, Z_FINISH);
    if (result == Z_MEM_ERROR)
        return fail_memory(error, "zlib");
    if (result != Z_STREAM_END || self->stream.avail_in > 0)
        return fail(error, ISLET_ERROR_CORRUPT, "it does not decompress (%s)",
                    self->stream.msg ? self->stream.msg : "wrong length");
    *block = reader_of(self->bytes, self->stream.total_out);
    return true;
}
