#pragma once

#include "core/workflow/shoot_files.h"

#include <QObject>
#include <QThreadPool>

#include <mutex>

namespace patchlab::ui {

/// What outlives the window: each picture's settings and strokes, and the queue. It lies in the user's data folder, so
/// that the pictures' own may be read-only, and every change is written at once, in the background.
/// Its functions may be called from any thread.
class Shoot : public QObject {
    Q_OBJECT

public:
    struct Marks {
        bool edited = false;
        bool saved = false; ///< With the settings that it has now.

        [[nodiscard]] static Marks of(const PictureRecord& record) { return {record.isEdited(), record.isSaved()}; }
    };
    using Change = std::function<void(PictureRecord&)>;

    Shoot();
    ~Shoot() override;

    /// As it was left. The picture's file may have changed since.
    [[nodiscard]] PictureRecord recordOf(const QString& picture);
    /// The same for the file as it is now.
    [[nodiscard]] PictureRecord presentRecordOf(const QString& picture);
    /// Returns at once, and reads nothing.
    void change(const QString& picture, Change change);
    /// A result was made with these options, from the file with that stamp.
    void noteSaved(const QString& picture, const FileStamp& stamp, const DenoiseOptions& options);

    [[nodiscard]] QueueRecord queue();
    void setQueue(const QueueRecord& queue);

    /// Waits until all is written, and tries again what has failed. False if something is still in no file.
    bool flush();

signals:
    /// Both come from other threads.
    void marked(const QString& picture, patchlab::ui::Shoot::Marks marks);
    void failed(const QString& message);

private:
    /// A picture whose file is behind.
    struct Unwritten {
        std::optional<PictureRecord> record;
        std::vector<Change> changes; ///< Not applied to that yet.
    };

    [[nodiscard]] PictureRecord settled(const QString& picture);
    void write(const QString& picture);
    void reportUnwritten(const std::exception& failure);
    template <typename Record>
    Record readOrKeepAside(const std::filesystem::path& file, const QString& subject,
                           Record (*read)(const std::filesystem::path&));

    std::filesystem::path folder_;
    std::mutex mutex_;
    std::map<QString, Unwritten> unwritten_;
    bool failing_ = false; ///< So that a full disk is told once. Only the writer uses it.
    QThreadPool writer_;
};

} // namespace patchlab::ui
