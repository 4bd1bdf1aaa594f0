#include "core/io/atomic_file.h"
#include "core/io/image_pages.h"
#include "tests/io/scratch_folder.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace patchlab;
using namespace patchlab::testing;
namespace fs = std::filesystem;

namespace {
bool plainFileSystem = false;
int refusedCalls = 0;

int refuse(int cause) {
    ++refusedCalls;
    errno = cause;
    return -1;
}
} // namespace

// These stand in for the C library's, and can answer as FAT over FUSE does.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int renameat2(int fromFolder, const char* from, int toFolder, const char* to, unsigned flags) noexcept {
    return plainFileSystem ? refuse(EINVAL)
                           : static_cast<int>(syscall(SYS_renameat2, fromFolder, from, toFolder, to, flags));
}

extern "C" int link(const char* from, const char* to) noexcept {
    return plainFileSystem ? refuse(EPERM) : linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

class AtomicFileTest : public QObject {
    Q_OBJECT

private slots:
    void appearsOnlyOnCommit() {
        const ScratchFolder folder;
        AtomicFile file(folder / "a.png", false);
        file.append("new");
        QVERIFY(!fs::exists(folder / "a.png"));
        QCOMPARE(file.temporaryPath().parent_path(), folder.path());
        QVERIFY(file.temporaryPath().filename().string().starts_with('.'));
        QVERIFY(!hasImageExtension(file.temporaryPath()));
        file.commit();
        QCOMPARE(contents(folder / "a.png"), "new");
        QCOMPARE(folder.fileCount(), 1);
    }

    void leavesNothingWhenAbandoned() {
        const ScratchFolder folder;
        AtomicFile(folder / "a", false).append("new");
        QCOMPARE(folder.fileCount(), 0);
    }

    void replacesOnlyWhenAllowed() {
        const ScratchFolder folder;
        const fs::path path = folder.put("a", "old");
        QCOMPARE(failureOf([&] { writeFile(path, "new", false); }), path.string() + " already exists");
        QCOMPARE(contents(path), "old");
        writeFile(path, "new", true);
        QCOMPARE(contents(path), "new");
    }

    void aRaceHasOneWinner() {
        const ScratchFolder folder;
        AtomicFile first(folder / "a", false);
        AtomicFile second(folder / "a", false);
        first.append("first");
        second.append("second");
        first.commit();
        QVERIFY_THROWS_EXCEPTION(FileExists, second.commit());
        QCOMPARE(contents(folder / "a"), "first");
    }

    void keepsLinksAndPermissions() {
        const ScratchFolder folder;
        const auto ownerOnly = fs::perms::owner_read | fs::perms::owner_write;
        fs::permissions(folder.put("a", "old"), ownerOnly);
        fs::create_symlink("a", folder / "link");
        writeFile(folder / "link", "new", true);
        QCOMPARE(contents(folder / "a"), "new");
        QCOMPARE(fs::status(folder / "a").permissions(), ownerOnly);
    }

    void respectsAReadOnlyFileAndFollowsADanglingLink() {
        const ScratchFolder folder;
        fs::permissions(folder.put("a", "old"), fs::perms::owner_read);
        VERIFY_MENTIONS(failureOf([&] { writeFile(folder / "a", "new", true); }), "read-only");
        fs::create_symlink("b", folder / "link");
        writeFile(folder / "link", "new", true);
        QVERIFY(fs::is_symlink(folder / "link") && contents(folder / "b") == "new");
    }

    void worksWithoutExclusiveRenamesOrLinks() {
        const ScratchFolder folder;
        plainFileSystem = true;
        const auto restore = qScopeGuard([] { plainFileSystem = false; });
        AtomicFile late(folder / "a", false);
        writeFile(folder / "a", "first", false);
        QVERIFY_THROWS_EXCEPTION(FileExists, late.commit());
        QCOMPARE(contents(folder / "a"), "first");
        QCOMPARE(refusedCalls, 4);
    }

    void aFullDiskKeepsTheOldFile() {
        Image image(64, 64);
        std::ranges::generate(image.samples(),
                              [n = 0]() mutable { return static_cast<float>(n = (n * 75 + 74) % 65537); });
        for (const char* name : {"a.png", "a.jpg", "a.tif", "a.bmp", "a.pgm"}) {
            const ScratchFolder folder;
            writeImage(image, folder / name);
            const auto size = fs::file_size(folder / name);
            const fs::path path = folder.put(name, "old");
            for (const auto room : {size / 2, size - 1}) {
                const std::string failure = failureOf([&] {
                    const FileSizeLimit limit(room);
                    writeImage(image, path, {.overwrite = true});
                });
                VERIFY_MENTIONS(failure, path.string() + ": File too large");
                QCOMPARE(contents(path), "old");
                QCOMPARE(folder.fileCount(), 1);
            }
        }
    }

    void refusesEarly() {
        const ScratchFolder folder;
        fs::create_directory(folder / "folder.png");
        VERIFY_MENTIONS(failureOf([&] { requireWritable(folder / "a.xyz", false); }), "extension");
        VERIFY_MENTIONS(failureOf([&] { requireWritable(folder / "a.heic", false); }), "only be read");
        VERIFY_MENTIONS(failureOf([&] { requireWritable(folder / "no/a.png", false); }), "folder does not exist");
        VERIFY_MENTIONS(failureOf([&] { requireWritable(folder / "folder.png", true); }), "is a folder");
        QVERIFY_THROWS_EXCEPTION(FileExists, requireWritable(folder.put("a.png", "old"), false));
        requireWritable(folder / "b.TIF", false);
        QCOMPARE(folder.fileCount(), 2);
    }

    void readsUpToALimit() {
        const ScratchFolder folder;
        QCOMPARE(readFile(folder.put("a", "12345"), 5), "12345");
        VERIFY_MENTIONS(failureOf([&] { return readFile(folder / "a", 4); }), "limit is 4");
    }
};

QTEST_APPLESS_MAIN(AtomicFileTest)
#include "atomic_file_test.moc"
