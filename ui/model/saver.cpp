#include "ui/model/saver.h"

#include "core/io/atomic_file.h"
#include "ui/model/paths.h"

namespace patchlab::ui {

Saver::Saver(QObject* parent) : QObject(parent) {
    connect(&jobs_, &JobRunner::ended, this, &Saver::startNext);
}

void Saver::save(const QString& path, Writer write, std::function<void()> then) {
    waiting_.push_back({path, std::move(write), std::move(then)});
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
    jobs_.start([this, request = waiting_.front()](const Job& job) {
        QStringList warnings;
        for (const std::string& warning : request.write(toPath(request.path), job.progress(tr("Saving")))) {
            warnings << QString::fromStdString(warning);
        }
        job.post([this, request, warnings] {
            emit saved(request.path, warnings);
            if (request.then) {
                request.then();
            }
        });
    });
    waiting_.pop_front();
}

} // namespace patchlab::ui
