#include "format/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#define DESCRIPTORS "/proc/self/fd"

enum {
    MAX_LINKS = 40,
};

static hl_status fail_with(const struct destination *destination, int error)
{
    errno = error;
    return FAIL(destination->failure, HL_ERR_IO, "cannot write: %m");
}

/* Put in `out` the path of `name` in the folder that holds `path`. False if it is too long. */
static bool beside(char out[PATH_MAX], const char *path, const char *name)
{
    const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
    size_t folder_length = slash == NULL ? 0 : (size_t)(slash + 1 - path);
    if (folder_length + strlen(name) >= PATH_MAX)
        return false;
    memmove(out, path, folder_length);
    memcpy(out + folder_length, name, strlen(name) + 1);
    return true;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static hl_status follow_links(struct destination *destination)
{
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(destination->path, target, sizeof target - 1);
        if (length < 0)
            return HL_OK;
        target[length] = '\0';
        if (!beside(destination->path, destination->path, target))
            return fail_with(destination, ENAMETOOLONG);
    }
    return fail_with(destination, ELOOP);
}

static hl_status check_access(const struct destination *destination, const char *path, int mode)
{
    return faccessat(AT_FDCWD, path, mode, AT_EACCESS) == 0 ? HL_OK : fail_with(destination, errno);
}

/* As /dev/stdout is. Replacing such a file would cut it off from the shell that opened it. */
static bool is_standard_output(const struct stat *file)
{
    struct stat output;
    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file->st_dev &&
           output.st_ino == file->st_ino;
}

static hl_status classify(struct destination *destination)
{
    struct stat *old = &destination->old;
    if (stat(destination->path, old) != 0) {
        *old = (struct stat){0};
        destination->kind = DESTINATION_NEW_FILE;
        return errno == ENOENT ? HL_OK : fail_with(destination, errno);
    }
    if (S_ISDIR(old->st_mode))
        return fail_with(destination, EISDIR);
    if (is_standard_output(old)) {
        destination->kind = DESTINATION_STANDARD_OUTPUT;
        return HL_OK;
    }
    destination->kind = S_ISREG(old->st_mode) ? DESTINATION_OLD_FILE : DESTINATION_SPECIAL;
    return check_access(destination, destination->path, W_OK);
}

static bool is_renamed(const struct destination *destination)
{
    return destination->kind == DESTINATION_NEW_FILE || destination->kind == DESTINATION_OLD_FILE;
}

hl_status destination_find(struct destination *destination, const char *path,
                           struct failure *failure)
{
    destination->failure = failure;
    destination->kind = DESTINATION_STANDARD_OUTPUT;
    destination->old = (struct stat){0};
    if (strcmp(path, "-") == 0)
        return HL_OK;
    if (path[0] == '\0')
        return fail_with(destination, ENOENT);
    if (!beside(destination->path, "", path))
        return fail_with(destination, ENAMETOOLONG);
    TRY(classify(destination));
    if (!is_renamed(destination))
        return HL_OK;
    TRY(follow_links(destination));
    char folder[PATH_MAX];
    if (!beside(folder, destination->path, "."))
        return fail_with(destination, ENAMETOOLONG);
    return check_access(destination, folder, W_OK | X_OK);
}

static bool choose_temporary_name(struct destination *destination)
{
    uint64_t tag;
    if (getrandom(&tag, sizeof tag, 0) < 0)
        return false;
    char name[48];
    (void)snprintf(name, sizeof name, ".hashlife-%016" PRIx64 ".tmp", tag);
    errno = ENAMETOOLONG;
    return beside(destination->temporary, destination->path, name);
}

/* Not every user may give a file away, and not every file system has modes, so this cannot fail. */
static void copy_permissions(int descriptor, const struct stat *old)
{
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0)
        (void)!fchown(descriptor, (uid_t)-1, old->st_gid);
    (void)fchmod(descriptor, old->st_mode & ACCESSPERMS);
}

/*
 * Gives the descriptor, or -1 and errno. Where the system allows, the file has no name until it is
 * whole, so that a process that is killed leaves nothing behind.
 */
static int create_temporary(struct destination *destination)
{
    char folder[PATH_MAX];
    if (!choose_temporary_name(destination) || !beside(folder, destination->path, "."))
        return -1;
    bool replaces = destination->kind == DESTINATION_OLD_FILE;
    mode_t mode = replaces ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    int descriptor =
        access(DESCRIPTORS, F_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
    destination->is_named = descriptor < 0;
    if (destination->is_named)
        descriptor = open(destination->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor >= 0 && replaces)
        copy_permissions(descriptor, &destination->old);
    return descriptor;
}

static hl_status finish_temporary(const struct destination *destination, bool durable)
{
    int descriptor = fileno(destination->file);
    if (durable && fsync(descriptor) != 0)
        return fail_with(destination, errno);
    char link[48];
    (void)snprintf(link, sizeof link, DESCRIPTORS "/%d", descriptor);
    if (!destination->is_named &&
        linkat(AT_FDCWD, link, AT_FDCWD, destination->temporary, AT_SYMLINK_FOLLOW) != 0)
        return fail_with(destination, errno);
    return HL_OK;
}

hl_status destination_open(struct destination *destination)
{
    if (destination->kind == DESTINATION_STANDARD_OUTPUT) {
        destination->file = stdout;
        return HL_OK;
    }
    int descriptor = is_renamed(destination) ? create_temporary(destination)
                                             : open(destination->path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_with(destination, errno);
    destination->file = fdopen(descriptor, "w");
    if (destination->file != NULL) {
        (void)setvbuf(destination->file, NULL, _IONBF, 0); /* The output stream has a buffer. */
        return HL_OK;
    }
    (void)close(descriptor);
    if (is_renamed(destination))
        (void)unlink(destination->temporary);
    return FAIL_NO_MEMORY(destination->failure);
}

/* Make the new name last. The file is already in place, so a failure here is not the save's. */
static void sync_folder(const char *path)
{
    char folder[PATH_MAX];
    int descriptor = beside(folder, path, ".") ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        (void)close(descriptor);
    }
}

hl_status destination_close(struct destination *destination, hl_status status, bool durable)
{
    if (destination->kind == DESTINATION_STANDARD_OUTPUT)
        return status;
    bool renamed = is_renamed(destination);
    if (status == HL_OK && renamed)
        status = finish_temporary(destination, durable);
    if (fclose(destination->file) != 0 && status == HL_OK)
        status = fail_with(destination, errno);
    if (!renamed)
        return status;
    if (status == HL_OK && rename(destination->temporary, destination->path) != 0)
        status = fail_with(destination, errno);
    if (status != HL_OK)
        (void)unlink(destination->temporary);
    else if (durable)
        sync_folder(destination->path);
    return status;
}

const char *destination_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard output" : path;
}
