/* base/os/file_system.h, and the rest of file.h, on Windows. Paths are in the process's code page,
 * which the program's manifest makes UTF-8. */
#include "base/os/file_system.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <windows.h>

static HANDLE handle_of(int descriptor) {
    return (HANDLE)_get_osfhandle(descriptor); /* NOLINT(performance-no-int-to-ptr) */
}

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

/* ---- Names ---- */

/* Only to ask about it, so that it may be a folder, or in any use by another program. */
static HANDLE open_to_ask(const char *path) {
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

path_buffer file_follow_links(const char *path) {
    DWORD attributes = GetFileAttributesA(path);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return path_copy(path);
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return path_copy(path);
    path_buffer end;
    DWORD length = GetFinalPathNameByHandleA(file, end.path, PATH_BYTES, 0);
    CloseHandle(file);
    return length > 0 && length < PATH_BYTES ? end : path_copy(path);
}

bool file_names_match(const char *leaf, const char *other) {
    return lstrcmpiA(leaf, other) == 0;
}

path_buffer file_absolute(const char *path) {
    path_buffer whole;
    DWORD length = GetFullPathNameA(path, PATH_BYTES, whole.path, NULL);
    return length > 0 && length < PATH_BYTES ? whole : path_copy(path);
}

/* NUL, CON and named pipes all come out in the namespace of devices. */
output_kind output_kind_of(const char *path) {
    static const char devices[] = "\\\\.\\";
    if (strcmp(path, STDOUT_PATH) == 0)
        return OUTPUT_DESCRIPTOR;
    bool is_device = strncmp(file_absolute(path).path, devices, strlen(devices)) == 0;
    return is_device ? OUTPUT_SPECIAL : OUTPUT_REGULAR;
}

/* Opening a named pipe would take up the connection that its server waits for. */
file_stamp file_stamp_of(const char *path) {
    static const uint64_t TICKS_TO_1970 = 116444736000000000; /* of 100 ns, from 1601 */
    HANDLE file = output_kind_of(path) == OUTPUT_REGULAR ? open_to_ask(path) : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE)
        return (file_stamp){0};
    BY_HANDLE_FILE_INFORMATION found;
    bool is_known = GetFileInformationByHandle(file, &found);
    CloseHandle(file);
    if (!is_known)
        return (file_stamp){0};
    FILETIME written = found.ftLastWriteTime;
    return (file_stamp){
        found.dwVolumeSerialNumber, joined(found.nFileIndexHigh, found.nFileIndexLow),
        joined(found.nFileSizeHigh, found.nFileSizeLow),
        100 * (joined(written.dwHighDateTime, written.dwLowDateTime) - TICKS_TO_1970)};
}

/* ---- Reading and writing ---- */

ptrdiff_t file_read_at(int descriptor, void *to, size_t count, uint64_t offset) {
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD wanted = count < MAXLONG ? (DWORD)count : MAXLONG, got;
    if (ReadFile(handle_of(descriptor), to, wanted, &got, &place))
        return got;
    errno = EIO;
    return -1;
}

FILE *file_open_descriptor(const char *link) {
    (void)link;
    int copy = _dup(_fileno(stdout));
    if (copy < 0)
        return NULL;
    _setmode(copy, O_BINARY);
    return _fdopen(copy, "wb");
}

/* A new file has the permissions of its folder, as nearly all files do. */
void file_inherit(FILE *stream, const char *old_path) {
    (void)stream, (void)old_path;
}

bool file_sync(FILE *stream) {
    return _commit(_fileno(stream)) == 0;
}

void file_sync_later(FILE *stream, int64_t offset, int64_t count) {
    (void)stream, (void)offset, (void)count;
}

/* A virus scanner or the indexer may hold either file open for a moment. */
bool file_replace(const char *from, const char *to) {
    enum { TRIES = 10, MILLISECONDS_BETWEEN = 50 };
    for (int i = 0; i < TRIES; i++) {
        if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return true;
        DWORD cause = GetLastError();
        if (cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION) {
            errno = cause == ERROR_INVALID_NAME ? EINVAL : EIO;
            return false;
        }
        Sleep(MILLISECONDS_BETWEEN);
    }
    errno = EACCES;
    return false;
}
