#include "ui/workspaces/denoise/filmstrip.h"

#include "core/support/error.h"
#include "core/workflow/record.h"
#include "core/workflow/thumbnail.h"
#include "ui/model/paths.h"
#include "ui/views/controls.h"
#include "ui/views/layer.h"
#include "ui/workspaces/file_dialogs.h"

#include <QApplication>
#include <QBoxLayout>
#include <QScrollBar>

namespace patchlab::ui {
namespace {

constexpr QSize thumbnailSize(84, 56);

QImage thumbnailOf(const QString& path, const Progress& progress) {
    try {
        const Picture picture = makePicture(readThumbnail(toPath(path), 2 * thumbnailSize.width(), progress), progress);
        const Image& image = picture->image();
        const Layer layer{picture, needsStretch(image) ? stretchedRanges(image) : fullRanges(image)};
        const QTransform upright = uprightTransform(layer.bounds().size(), image.info().orientation);
        const QImage whole = layer.render(upright.mapRect(layer.bounds()).size(), upright)
                                 .scaled(2 * thumbnailSize, Qt::KeepAspectRatio, Qt::SmoothTransformation);
        // All have one size, so that the strip is not laid out again for each.
        QRect frame(QPoint(), 2 * thumbnailSize);
        frame.moveCenter(whole.rect().center());
        return whole.convertToFormat(QImage::Format_ARGB32).copy(frame);
    } catch (const FileError&) {
        return {}; // Opening it says why.
    }
}

} // namespace

Filmstrip::Filmstrip(Document& document) : document_(document), list_(named(new QListWidget, "filmstrip", {})) {
    list_->setViewMode(QListView::IconMode);
    list_->setMovement(QListView::Static);
    list_->setWrapping(false);
    list_->setIconSize(thumbnailSize);
    list_->setGridSize(thumbnailSize + QSize(24, fontMetrics().height() + 10));
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setFixedHeight(list_->gridSize().height() + list_->horizontalScrollBar()->sizeHint().height());
    QToolButton* all = toolButton("selectShoot", tr("Select all"), tr("Ctrl or Shift and a click select several."));
    QToolButton* copy = toolButton("copySettings", tr("Copy settings"),
                                   tr("Gives the selected pictures the settings of the open one."));
    QToolButton* queue =
        toolButton("queueSelection", tr("Queue"),
                   tr("Adds the selected pictures to the batch, each with its own settings and strokes."));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(list_, 1);
    auto* tools = new QVBoxLayout;
    tools->setSpacing(0);
    row->addLayout(tools);
    for (QToolButton* tool : {all, copy, queue}) {
        tool->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
        tools->addWidget(tool);
    }
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

    const auto open = [this](const QListWidgetItem* item) {
        if (const QString path = item->data(Qt::UserRole).toString();
            list_->selectedItems().size() < 2 && QApplication::keyboardModifiers() == Qt::NoModifier &&
            path != document_.source().path) {
            document_.open(path);
        }
    };
    connect(list_, &QListWidget::itemClicked, this, open);
    connect(list_, &QListWidget::itemActivated, this, open);
    connect(all, &QToolButton::clicked, list_, &QListWidget::selectAll);
    connect(copy, &QToolButton::clicked, this, [this] {
        document_.copySettingsTo(selection());
        emit told(tr("Pictures that now have these settings: %1.").arg(selection().size()));
    });
    connect(queue, &QToolButton::clicked, this, [this] { emit queued(selection()); });
    connect(&document, &Document::sourceChanged, this, &Filmstrip::follow);
}

void Filmstrip::showEvent(QShowEvent* /*event*/) {
    follow();
}

void Filmstrip::hideEvent(QHideEvent* /*event*/) {
    jobs_.cancel();
    folder_.clear();
}

void Filmstrip::follow() {
    const QString& path = document_.source().path;
    if (const QString folder = path.isEmpty() ? QString() : QFileInfo(path).path(); isVisible() && folder != folder_) {
        folder_ = folder;
        listFolder();
    }
    markOpenPicture();
}

void Filmstrip::listFolder() {
    list_->clear();
    const QStringList paths = folder_.isEmpty() ? QStringList() : picturesIn(folder_);
    QPixmap blank(thumbnailSize);
    blank.fill(palette().mid().color());
    for (const QString& path : paths) {
        auto* item = new QListWidgetItem(blank, QFileInfo(path).fileName(), list_);
        item->setData(Qt::UserRole, path);
        item->setToolTip("<p>" + item->text().toHtmlEscaped() + "</p>");
    }
    jobs_.start([this, paths, open = document_.source().path](const Job& job) {
        const Progress progress = job.progress({}).silent();
        const bool amongResults = isResult(toPath(open));
        // From the open picture on, as those are wanted first.
        for (qsizetype i = 0, first = std::max<qsizetype>(0, paths.indexOf(open) - 3); i < paths.size(); ++i) {
            progress.throwIfStopped();
            if (const QString& path = paths[(first + i) % paths.size()]; !amongResults && isResult(toPath(path))) {
                job.post([this, path] { delete itemOf(path); });
            } else if (const QImage picture = thumbnailOf(path, progress); !picture.isNull()) {
                job.post([this, path, picture] { itemOf(path)->setIcon(QPixmap::fromImage(picture)); });
            }
        }
    });
}

void Filmstrip::markOpenPicture() {
    for (int row = 0; row < list_->count(); ++row) {
        QFont type = font();
        type.setBold(list_->item(row)->data(Qt::UserRole) == document_.source().path);
        list_->item(row)->setFont(type);
        if (type.bold()) {
            list_->setCurrentRow(row, QItemSelectionModel::ClearAndSelect);
        }
    }
}

QListWidgetItem* Filmstrip::itemOf(const QString& path) const {
    return list_->findItems(QFileInfo(path).fileName(), Qt::MatchExactly).value(0);
}

QStringList Filmstrip::selection() const {
    QStringList paths;
    for (int row = 0; row < list_->count(); ++row) {
        paths << (list_->item(row)->isSelected() ? QStringList{list_->item(row)->data(Qt::UserRole).toString()}
                                                 : QStringList());
    }
    return paths;
}

} // namespace patchlab::ui
