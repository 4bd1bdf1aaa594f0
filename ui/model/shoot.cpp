#include "ui/model/shoot.h"

#include "ui/model/paths.h"

#include <QFileInfo>
#include <QStandardPaths>

#include <utility>

namespace patchlab::ui {
namespace {

constexpr const char* queueFile = "queue.shoot";

} // namespace

Shoot::Shoot()
    : folder_(toPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) / "patchlab/shoots") {
    writer_.setMaxThreadCount(1);
}

Shoot::~Shoot() {
    writer_.waitForDone();
}

template <typename Record>
Record Shoot::readOrKeepAside(const std::filesystem::path& file, const QString& subject,
                              Record (*read)(const std::filesystem::path&)) {
    try {
        return read(file);
    } catch (const FileError& failure) {
        const QString message = tr("What was stored for %1 is left out: %2.").arg(subject, failure.what());
        try {
            emit failed(message + ' ' + tr("That file is kept as %1.").arg(toQString(keepAside(file).filename())));
        } catch (const std::filesystem::filesystem_error&) {
            emit failed(message);
        }
        return {};
    }
}

PictureRecord Shoot::settled(const QString& picture) {
    const auto entry = unwritten_.find(picture);
    const auto read = [&] {
        return readOrKeepAside(recordPath(folder_, toPath(picture)), QFileInfo(picture).fileName(), readPictureRecord);
    };
    if (entry == unwritten_.end()) {
        return read();
    }
    auto& [record, changes] = entry->second;
    if (!record) {
        record = read();
    }
    for (const Change& change : std::exchange(changes, {})) {
        change(*record);
    }
    return *record;
}

PictureRecord Shoot::recordOf(const QString& picture) {
    const std::scoped_lock lock(mutex_);
    return settled(picture);
}

PictureRecord Shoot::presentRecordOf(const QString& picture) {
    PictureRecord record = recordOf(picture);
    try {
        record.follow(stampOf(toPath(picture)));
    } catch (const FileError&) {
        return {}; // Reading the picture will say why.
    }
    return record;
}

void Shoot::change(const QString& picture, Change change) {
    const std::scoped_lock lock(mutex_);
    unwritten_[picture].changes.push_back(std::move(change));
    writer_.start([this, picture] { write(picture); });
}

void Shoot::noteSaved(const QString& picture, const FileStamp& stamp, const DenoiseOptions& options) {
    change(picture, [stamp, packed = PackedOptions(options)](PictureRecord& record) {
        record.follow(stamp);
        record.saved = packed;
    });
}

void Shoot::write(const QString& picture) {
    std::unique_lock lock(mutex_);
    if (!unwritten_.contains(picture)) {
        return;
    }
    const PictureRecord record = settled(picture);
    lock.unlock();
    emit marked(picture, Marks::of(record));
    try {
        writeRecord(record, recordPath(folder_, toPath(picture)));
    } catch (const std::exception& failure) {
        reportUnwritten(failure);
        return;
    }
    failing_ = false;
    lock.lock();
    if (settled(picture) == record) {
        unwritten_.erase(picture);
    }
}

void Shoot::reportUnwritten(const std::exception& failure) {
    if (!std::exchange(failing_, true)) {
        emit failed(tr("Settings and strokes last only until the window is closed: %1.").arg(failure.what()));
    }
}

QueueRecord Shoot::queue() {
    return readOrKeepAside(folder_ / queueFile, tr("the queue"), readQueueRecord);
}

void Shoot::setQueue(const QueueRecord& queue) {
    writer_.start([this, queue] {
        try {
            writeRecord(queue, folder_ / queueFile);
        } catch (const std::exception& failure) {
            reportUnwritten(failure);
        }
    });
}

bool Shoot::flush() {
    std::unique_lock lock(mutex_);
    for (const auto& entry : unwritten_) {
        writer_.start([this, picture = entry.first] { write(picture); });
    }
    lock.unlock();
    writer_.waitForDone();
    lock.lock();
    return std::ranges::none_of(unwritten_, [this](const auto& entry) { return settled(entry.first).isEdited(); });
}

} // namespace patchlab::ui
