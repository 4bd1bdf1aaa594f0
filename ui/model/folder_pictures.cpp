#include "ui/model/folder_pictures.h"

#include "core/io/image_format.h"
#include "core/workflow/record.h"
#include "ui/model/paths.h"

#include <QCollator>
#include <QDir>

namespace patchlab::ui {

QStringList picturesIn(const QString& folder) {
    QCollator order(QLocale::English); // The C locale knows no numeric order.
    order.setNumericMode(true);
    std::vector<std::pair<QCollatorSortKey, QString>> named;
    const QDir directory(folder);
    for (const QString& name : directory.entryList(QDir::Files, QDir::Unsorted)) {
        if (hasImageExtension(toPath(name))) {
            named.emplace_back(order.sortKey(name), directory.absoluteFilePath(name));
        }
    }
    std::ranges::sort(named, [](const auto& one, const auto& other) { return one.first < other.first; });
    QStringList paths;
    std::ranges::transform(named, std::back_inserter(paths), &std::pair<QCollatorSortKey, QString>::second);
    return paths;
}

QString pictureBeside(const QString& path, int direction) {
    const QStringList pictures = picturesIn(QFileInfo(path).path());
    qsizetype index = pictures.indexOf(path);
    // Among results, one is looking at results.
    const bool amongResults = index >= 0 && isResult(toPath(path));
    while (index >= 0 && !pictures.value(index += direction).isEmpty()) {
        if (amongResults || !isResult(toPath(pictures[index]))) {
            return pictures[index];
        }
    }
    return {};
}

FolderPictures::FolderPictures(Shoot& shoot, const BatchQueue& queue, Thumbnailer thumbnailer, QObject* parent)
    : QAbstractListModel(parent), shoot_(shoot), queue_(queue), thumbnailer_(std::move(thumbnailer)) {
    connect(&shoot, &Shoot::marked, this, [this](const QString& path, Shoot::Marks marks) {
        marks_[path] = marks;
        refresh(path);
    });
    const auto refreshAll = [this] {
        if (rowCount() > 0) {
            emit dataChanged(index(0), index(rowCount() - 1), {Queued});
        }
    };
    connect(&queue, &BatchQueue::modelReset, this, refreshAll);
    connect(&queue, &BatchQueue::dataChanged, this, refreshAll);
}

void FolderPictures::setPaths(const QStringList& paths) {
    beginResetModel();
    paths_ = paths;
    rowOf_.clear();
    for (int row = 0; row < paths_.size(); ++row) {
        rowOf_[paths_[row]] = row;
    }
    endResetModel();
}

void FolderPictures::refresh(const QString& path) {
    if (const QModelIndex place = indexOf(path); place.isValid()) {
        emit dataChanged(place, place);
    }
}

void FolderPictures::listAround(const QString& picture) {
    drawing_.cancel();
    thumbnails_.clear();
    marks_.clear();
    setPaths({});
    listing_.start([this, picture](const Job& job) {
        const Progress progress = job.progress({}).silent();
        QStringList paths = picture.isEmpty() ? QStringList() : picturesIn(QFileInfo(picture).path());
        job.post([this, paths] { setPaths(paths); });
        QHash<QString, Shoot::Marks> marks;
        for (const QString& path : paths) {
            progress.throwIfStopped();
            marks[path] = Shoot::Marks::of(shoot_.presentRecordOf(path));
        }
        job.post([this, marks]() mutable {
            marks.insert(marks_); // Those that have come meanwhile are newer.
            marks_ = marks;
            if (rowCount() > 0) {
                emit dataChanged(index(0), index(rowCount() - 1), {Edited, Saved});
            }
        });
        const auto isOurs = [&](const QString& path) {
            progress.throwIfStopped();
            return isResult(toPath(path));
        };
        if (!paths.isEmpty() && !isOurs(picture) && paths.removeIf(isOurs) > 0) {
            job.post([this, paths] { setPaths(paths); });
        }
    });
}

void FolderPictures::showRows(int first, int last) {
    QStringList wanted = paths_.mid(first, last - first + 1);
    wanted.removeIf([this](const QString& path) { return thumbnails_.contains(path); });
    drawing_.start([this, wanted](const Job& job) {
        const Progress progress = job.progress({}).silent();
        for (const QString& path : wanted) {
            progress.throwIfStopped();
            job.post([this, path, thumbnail = thumbnailer_(path, progress)] {
                thumbnails_.insert(path, new QImage(thumbnail));
                refresh(path);
            });
        }
    });
}

int FolderPictures::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(paths_.size());
}

QVariant FolderPictures::data(const QModelIndex& index, int role) const {
    const QString& path = paths_.at(index.row());
    const Shoot::Marks marks = marks_.value(path);
    switch (role) {
    case Qt::DisplayRole:
        return QFileInfo(path).fileName();
    case Qt::DecorationRole:
        return thumbnails_.contains(path) ? *thumbnails_[path] : QImage();
    case Qt::ToolTipRole: {
        QStringList words{QFileInfo(path).fileName().toHtmlEscaped(), marks.edited ? tr("edited") : QString(),
                          queue_.isWaiting(path) ? tr("queued") : QString(), marks.saved ? tr("saved") : QString()};
        words.removeAll(QString());
        return "<p>" + words.join(", ") + "</p>";
    }
    case Path:
        return path;
    case Edited:
        return marks.edited;
    case Queued:
        return queue_.isWaiting(path);
    case Saved:
        return marks.saved;
    default:
        return {};
    }
}

} // namespace patchlab::ui
