#pragma once

#include "ui/model/batch_queue.h"

#include <QCache>
#include <QImage>

namespace patchlab::ui {

/// The pictures in a folder, by name and with numbers in order.
[[nodiscard]] QStringList picturesIn(const QString& folder);

/// The next of those after (1) or before (−1) a picture, passing over this program's results. Empty if there is none.
[[nodiscard]] QString pictureBeside(const QString& path, int direction);

/// The pictures of a folder with their marks. All that reads files runs in the background.
class FolderPictures : public QAbstractListModel {
    Q_OBJECT

public:
    enum Role { Path = Qt::UserRole, Edited, Queued, Saved };
    /// Runs in a worker thread. Null for a picture that cannot be read.
    using Thumbnailer = std::function<QImage(const QString& path, const Progress&)>;

    FolderPictures(Shoot& shoot, const BatchQueue& queue, Thumbnailer thumbnailer, QObject* parent);

    /// Lists the folder of this picture, without results unless it is one. An empty path lists nothing.
    void listAround(const QString& picture);
    /// Makes the thumbnails of these rows, in place of any that are still to do.
    void showRows(int first, int last);
    [[nodiscard]] QModelIndex indexOf(const QString& path) const { return index(rowOf_.value(path, -1)); }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    void setPaths(const QStringList& paths);
    void refresh(const QString& path);

    Shoot& shoot_;
    const BatchQueue& queue_;
    Thumbnailer thumbnailer_;
    QStringList paths_;
    QHash<QString, int> rowOf_;
    QHash<QString, Shoot::Marks> marks_;
    QCache<QString, QImage> thumbnails_{400};
    JobRunner listing_;
    JobRunner drawing_;
};

} // namespace patchlab::ui
