#include "ui/model/saver.h"

#include "core/io/atomic_file.h"
#include "ui/model/paths.h"

namespace patchlab::ui {

Saver::Saver(QObject* parent) : QObject(parent) {
    connect(&jobs_, &JobRunner::ended, this, &Saver::startNext);
}

void Saver::save(const QString& path, Writer write) {
    waiting_.emplace_back(path, std::move(write));
    startNext();
}

void Saver::saveBytes(const QString& path, const QByteArray& bytes) {
    save(path, [bytes](const std::filesystem::path& file, const Progress&) {
        writeFile(file, std::string_view(bytes.data(), bytes.size()), true);
        return Warnings();
    });
}

void Saver::startNext() {
    if (jobs_.busy() || waiting_.empty()) {
        return;
    }
    jobs_.start([this, path = waiting_.front().first, write = waiting_.front().second](const Job& job) {
        QStringList warnings;
        for (const std::string& warning : write(toPath(path), job.progress(tr("Saving")))) {
            warnings << QString::fromStdString(warning);
        }
        job.post([this, path, warnings] { emit saved(path, warnings); });
    });
    waiting_.pop_front();
}

} // namespace patchlab::ui
