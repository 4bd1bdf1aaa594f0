#pragma once

#include "core/io/image_file.h"
#include "ui/model/job_runner.h"

#include <deque>

namespace patchlab::ui {

/// Writes files in the background, one after the other, so that no save replaces another.
class Saver : public QObject {
    Q_OBJECT

public:
    using Writer = std::function<Warnings(const std::filesystem::path&, const Progress&)>;

    explicit Saver(QObject* parent = nullptr);

    /// `then` is called if the file was written.
    void save(const QString& path, Writer write, std::function<void()> then = {});
    void saveBytes(const QString& path, const QByteArray& bytes);

    [[nodiscard]] JobRunner& jobs() { return jobs_; }

signals:
    void saved(const QString& path, const QStringList& warnings);

private:
    void startNext();

    struct Request {
        QString path;
        Writer write;
        std::function<void()> then;
    };

    std::deque<Request> waiting_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
