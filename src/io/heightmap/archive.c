/* Takes a heightmap out of a .gz file with zlib, or out of a .zip file with minizip. Its size is
 * known, and within the limit, before any memory is taken for it. */
#define ZLIB_CONST
#include "io/heightmap/readers.h"

#include "base/path.h"
#include "io/save/zlib_codec.h"

#include <minizip/unzip.h>
#include <zlib.h>

static size_t limit_for(const char *name) {
    return path_ends_in(name, ".hgt") ? LARGEST_HGT : LARGEST_UNPACKED;
}

static bool fail_too_large(const char *name, islet_error *error) {
    return fail(error, ISLET_ERROR_LIMIT, "it unpacks to more than the limit of %zu MB%s",
                (limit_for(name) + (1 << 19)) >> 20,
                limit_for(name) == LARGEST_HGT ? " for a .hgt tile" : ": unpack it first");
}

static bool create_member(height_file *file, const char *name, uint64_t size, islet_error *error) {
    if (size > limit_for(name))
        return fail_too_large(name, error);
    file->member = memory_alloc(file->memory, 1, sizeof *file->member + (size_t)size);
    if (!file->member)
        return fail_memory(error, "what it unpacks to");
    *file->member = (archive_member){.size = (size_t)size};
    snprintf(file->member->name, sizeof file->member->name, "%s", name);
    return true;
}

/* ---- gzip ---- */

enum { GZIP_WRAPPER = 16 }; /* added to zlib's window size */

/* With a length on record past the limit, this much of the stream is taken as proof. A short one
 * is read to its end, as a file that was cut short has noise for its length. */
#define PROOF_OF_LENGTH ((size_t)64 << 20)

/* Inflates the streams, of which there may be several, until they end or pass `limit` bytes.
 * With NULL for `to`, it only counts. Returns zlib's last status. */
static int inflate_all(z_stream *stream, uint8_t *to, size_t limit, size_t *size) {
    uint8_t piece[1 << 15];
    int status = Z_OK;
    for (*size = 0; status == Z_OK && *size <= limit;) {
        stream->next_out = piece;
        stream->avail_out = sizeof piece;
        status = inflate(stream, Z_NO_FLUSH);
        size_t length = sizeof piece - stream->avail_out;
        if (to && *size + length <= limit)
            memcpy(to + *size, piece, length);
        *size += length;
        if (status == Z_STREAM_END &&
            reader_starts_with(reader_of(stream->next_in, stream->avail_in), "\x1f\x8b"))
            status = inflateReset(stream);
    }
    return status;
}

static bool gunzip(height_file *file, uint8_t *to, size_t limit, size_t *size, islet_error *error) {
    z_stream stream = {.next_in = file->in.bytes,
                       .avail_in = (uInt)file->in.end,
                       .zalloc = zlib_alloc,
                       .zfree = zlib_free,
                       .opaque = file->memory};
    if (inflateInit2(&stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
        return fail_memory(error, "zlib");
    int status = inflate_all(&stream, to, limit, size);
    const char *reason = stream.msg ? stream.msg : "unknown data";
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR)
        return fail_memory(error, "zlib");
    if (status == Z_BUF_ERROR)
        return fail_cut_short(error, "gzip", file->in.end);
    return status == Z_OK || status == Z_STREAM_END ||
           fail(error, ISLET_ERROR_CORRUPT, "the gzip file is damaged: %s", reason);
}

/* The last four bytes hold the last stream's length, modulo 4 GB. */
static size_t length_on_record(reader in) {
    reader_skip(&in, in.end - 4);
    return read_u32le(&in);
}

bool gzip_unpack(height_file *file, islet_error *error) {
    char name[sizeof file->member->name];
    const char *leaf = path_leaf(file->path);
    int length = (int)strlen(leaf) - (path_ends_in(leaf, ".gz") ? 3 : 0);
    snprintf(name, sizeof name, "%.*s", length, leaf);

    size_t size, limit = limit_for(name);
    bool is_doubtful = limit == LARGEST_UNPACKED && length_on_record(file->in) > limit;
    if (!gunzip(file, NULL, is_doubtful ? PROOF_OF_LENGTH : limit, &size, error))
        return false;
    if (is_doubtful && size > PROOF_OF_LENGTH)
        return fail(error, ISLET_ERROR_LIMIT,
                    "it unpacks to more than the limit of %zu MB, or is cut short: unpack it first",
                    limit >> 20);
    return create_member(file, name, size, error) &&
           gunzip(file, file->member->bytes, size, &size, error);
}

/* ---- zip: minizip's file is a reader ---- */

static void *open_bytes(void *in, const void *name, int mode) {
    (void)name, (void)mode;
    return in;
}

static uLong read_some(void *in, void *stream, void *to, uLong size) {
    (void)stream;
    size_t count = size < reader_remaining(in) ? size : reader_remaining(in);
    memcpy(to, reader_rest(in), count);
    reader_skip(in, count);
    return (uLong)count;
}

static ZPOS64_T tell(void *in, void *stream) {
    (void)stream;
    return ((reader *)in)->at;
}

static long seek(void *opaque, void *stream, ZPOS64_T offset, int origin) {
    (void)stream;
    reader *in = opaque;
    if (origin != ZLIB_FILEFUNC_SEEK_CUR)
        in->at = origin == ZLIB_FILEFUNC_SEEK_END ? in->end : 0;
    return reader_skip(in, offset) ? 0 : -1;
}

static int succeed(void *in, void *stream) {
    (void)in, (void)stream;
    return 0;
}

/* ---- zip: its members ---- */

enum { FLAG_ENCRYPTED = 1 };

typedef struct zip_entry {
    char name[sizeof((archive_member *)0)->name];
    unz_file_info64 info;
    unz64_file_pos place;
} zip_entry;

static bool fail_damaged(islet_error *error) {
    return fail(error, ISLET_ERROR_CORRUPT, "the zip file is damaged or cut short");
}

static bool describe_entry(unzFile zip, zip_entry *entry) {
    *entry = (zip_entry){0};
    return unzGetCurrentFileInfo64(zip, &entry->info, entry->name, sizeof entry->name - 1, NULL, 0,
                                   NULL, 0) == UNZ_OK &&
           unzGetFilePos64(zip, &entry->place) == UNZ_OK;
}

/* The one entry of the highest rank. macOS adds a hidden twin of each file. */
static bool find_heightmap(unzFile zip, zip_entry *best, islet_error *error) {
    zip_entry entry, rival = {0};
    name_rank best_rank = RANK_NONE;
    int status = unzGoToFirstFile(zip);
    for (; status == UNZ_OK && describe_entry(zip, &entry); status = unzGoToNextFile(zip)) {
        name_rank rank =
            *path_leaf(entry.name) == '.' ? RANK_NONE : heightmap_name_rank(entry.name);
        if (rank > best_rank) {
            *best = entry;
            best_rank = rank;
            rival = (zip_entry){0};
        } else if (rank == best_rank && !*rival.name) {
            rival = entry;
        }
    }
    if (status != UNZ_END_OF_LIST_OF_FILE)
        return fail_damaged(error);
    if (best_rank == RANK_NONE)
        return fail(error, ISLET_ERROR_CORRUPT, "the zip file holds no heightmap: unpack it first");
    return !*rival.name || fail(error, ISLET_ERROR_CORRUPT,
                                "it holds several maps, such as %s and %s: unpack it, and open one",
                                best->name, rival.name);
}

/* Reads no more than the size on record, and checks the sum if it read all of that. */
static bool read_entry(unzFile zip, void *to, size_t size) {
    if (unzOpenCurrentFile(zip) != UNZ_OK)
        return false;
    int length = unzReadCurrentFile(zip, to, (unsigned)size);
    return unzCloseCurrentFile(zip) == UNZ_OK && length == (int)size;
}

static bool read_projection(unzFile zip, archive_member *member) {
    enum { IN_ANY_CASE = 2 };
    zip_entry entry;
    int stem = path_stem_length(member->name);
    char name[sizeof entry.name + sizeof ".prj"];
    snprintf(name, sizeof name, "%.*s.prj", stem, member->name);
    if (unzLocateFile(zip, name, IN_ANY_CASE) != UNZ_OK)
        return true;
    size_t room = sizeof member->projection - 1;
    return describe_entry(zip, &entry) &&
           read_entry(zip, member->projection,
                      entry.info.uncompressed_size < room ? entry.info.uncompressed_size : room);
}

static bool unzip(height_file *file, unzFile zip, islet_error *error) {
    zip_entry entry = {0};
    if (!find_heightmap(zip, &entry, error))
        return false;
    if (entry.info.flag & FLAG_ENCRYPTED)
        return fail(error, ISLET_ERROR_CORRUPT, "the zip file has a password: unpack it first");
    if (entry.info.compression_method != 0 && entry.info.compression_method != Z_DEFLATED)
        return fail(error, ISLET_ERROR_CORRUPT,
                    "the zip file is not compressed with deflate: unpack it first");
    if (!create_member(file, entry.name, entry.info.uncompressed_size, error))
        return false;
    archive_member *member = file->member;
    return (unzGoToFilePos64(zip, &entry.place) == UNZ_OK &&
            read_entry(zip, member->bytes, member->size) && read_projection(zip, member)) ||
           fail_damaged(error);
}

bool zip_unpack(height_file *file, islet_error *error) {
    reader in = file->in;
    zlib_filefunc64_def access = {open_bytes, read_some, NULL, tell, seek, succeed, succeed, &in};
    unzFile zip = unzOpen2_64("", &access);
    if (!zip)
        return fail_damaged(error);
    bool was_read = unzip(file, zip, error);
    unzClose(zip);
    return was_read;
}
