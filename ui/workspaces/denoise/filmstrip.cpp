#include "ui/workspaces/denoise/filmstrip.h"

#include "core/workflow/thumbnail.h"
#include "ui/model/paths.h"
#include "ui/views/controls.h"
#include "ui/views/layer.h"
#include "ui/views/viewport.h"

#include <QApplication>
#include <QBoxLayout>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace patchlab::ui {
namespace {

constexpr QSize thumbnailSize(96, 64);
constexpr int thumbnailMargin = 4;

QImage thumbnailOf(const QString& path, const Progress& progress) {
    try {
        const Picture picture = makePicture(readThumbnail(toPath(path), 2 * thumbnailSize.width(), progress), progress);
        const Image& image = picture->image();
        const Layer layer{picture, needsStretch(image) ? stretchedRanges(image) : fullRanges(image)};
        const QTransform upright = uprightTransform(layer.bounds().size(), image.info().orientation);
        return layer.render(upright.mapRect(layer.bounds()).size(), upright)
            .scaled(2 * thumbnailSize, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    } catch (const FileError&) {
        return {}; // Opening it says why.
    }
}

/// A picture over its name, with a lettered dot for each of its marks.
class ThumbnailDelegate final : public QStyledItemDelegate {
public:
    ThumbnailDelegate(const Document& document, QObject* parent) : QStyledItemDelegate(parent), document_(document) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return thumbnailSize + QSize(2 * thumbnailMargin, 2 * thumbnailMargin + option.fontMetrics.height());
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        const QRect frame(option.rect.topLeft() + QPoint(thumbnailMargin, thumbnailMargin), thumbnailSize);
        const auto thumbnail = index.data(Qt::DecorationRole).value<QImage>();
        QRect picture(QPoint(), thumbnail.size() / 2);
        picture.moveCenter(frame.center());
        painter->save();
        painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        painter->fillRect(option.rect, selected ? option.palette.highlight() : option.palette.base());
        thumbnail.isNull() ? painter->fillRect(frame, option.palette.mid()) : painter->drawImage(picture, thumbnail);
        QFont type = option.font;
        type.setBold(index.data(FolderPictures::Path) == document_.source().path);
        painter->setFont(type);
        painter->setPen(option.palette.color(selected ? QPalette::HighlightedText : QPalette::Text));
        painter->drawText(option.rect.adjusted(0, 0, 0, -2), Qt::AlignHCenter | Qt::AlignBottom,
                          QFontMetrics(type).elidedText(index.data().toString(), Qt::ElideMiddle, frame.width()));
        paintMarks(*painter, frame, index);
        painter->restore();
    }

private:
    static void paintMarks(QPainter& painter, const QRect& frame, const QModelIndex& index) {
        QRect dot(frame.left() + 2, frame.top() + 2, 17, 17);
        QFont type = painter.font();
        type.setBold(true);
        type.setPixelSize(11);
        painter.setFont(type);
        for (const auto& [role, sign, colour] : {std::tuple(FolderPictures::Edited, "E", 0x0b68adU),
                                                 {FolderPictures::Queued, "Q", 0xa85f00U},
                                                 {FolderPictures::Saved, "✓", 0x007a59U}}) {
            if (index.data(role).toBool()) {
                painter.setPen(Qt::white);
                painter.setBrush(QColor(colour));
                painter.drawEllipse(dot);
                painter.drawText(dot, Qt::AlignCenter, sign);
                dot.translate(dot.width() + 2, 0);
            }
        }
    }

    const Document& document_;
};

} // namespace

Filmstrip::Filmstrip(Document& document, const BatchQueue& queue)
    : document_(document), pictures_(new FolderPictures(document.shoot(), queue, thumbnailOf, this)),
      list_(named(new QListView, "filmstrip", {})) {
    list_->setModel(pictures_);
    list_->setItemDelegate(new ThumbnailDelegate(document, this));
    list_->setUniformItemSizes(true);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setFixedWidth(thumbnailSize.width() + 2 * thumbnailMargin + list_->verticalScrollBar()->sizeHint().width());
    list_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    QToolButton* all =
        toolButton("selectShoot", tr("All"), tr("Selects all. Ctrl or Shift and a click select several."));
    QToolButton* copy = toolButton("copySettings", tr("Copy settings"),
                                   tr("Gives the selected pictures the settings of the open one."));
    QToolButton* enqueue =
        toolButton("queueSelection", tr("Queue"),
                   tr("Adds the selected pictures to the batch, each with its own settings and strokes."));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setSpacing(2);
    grid->addWidget(list_, 0, 0, 1, 2);
    grid->addWidget(all, 1, 0);
    grid->addWidget(enqueue, 1, 1);
    grid->addWidget(copy, 2, 0, 1, 2);
    grid->setRowStretch(0, 1);
    for (QToolButton* tool : {all, copy, enqueue}) {
        tool->setAutoRaise(false);
        tool->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    }
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);

    const auto open = [this](const QModelIndex& index) {
        if (const QString path = index.data(FolderPictures::Path).toString();
            selection().size() < 2 && QApplication::keyboardModifiers() == Qt::NoModifier &&
            path != document_.source().path) {
            document_.open(path);
        }
    };
    connect(list_, &QListView::clicked, this, open);
    connect(list_, &QListView::activated, this, open);
    connect(all, &QToolButton::clicked, list_, &QListView::selectAll);
    connect(copy, &QToolButton::clicked, this, [this] {
        document_.copySettingsTo(selection());
        emit told(tr("Pictures that now have these settings: %1.").arg(selection().size()));
    });
    connect(enqueue, &QToolButton::clicked, this, [this] { emit queued(selection()); });
    connect(&document, &Document::sourceChanged, this, &Filmstrip::follow);
    connect(pictures_, &FolderPictures::modelReset, this, &Filmstrip::markOpenPicture);
    connect(list_->verticalScrollBar(), &QScrollBar::valueChanged, this, &Filmstrip::drawThoseInView);
    connect(list_->verticalScrollBar(), &QScrollBar::rangeChanged, this, &Filmstrip::drawThoseInView);
}

void Filmstrip::showEvent(QShowEvent* /*event*/) {
    follow();
}

void Filmstrip::hideEvent(QHideEvent* /*event*/) {
    folder_.clear();
    pictures_->listAround({});
}

void Filmstrip::follow() {
    const QString& path = document_.source().path;
    if (const QString folder = path.isEmpty() ? QString() : QFileInfo(path).path(); isVisible() && folder != folder_) {
        folder_ = folder;
        pictures_->listAround(path);
    }
    markOpenPicture();
}

void Filmstrip::markOpenPicture() {
    list_->selectionModel()->setCurrentIndex(pictures_->indexOf(document_.source().path),
                                             QItemSelectionModel::ClearAndSelect);
    list_->viewport()->update();
    drawThoseInView();
}

void Filmstrip::drawThoseInView() {
    const int first = list_->verticalScrollBar()->value();
    pictures_->showRows(first, first + height() / thumbnailSize.height() + 1);
}

QStringList Filmstrip::selection() const {
    QModelIndexList rows = list_->selectionModel()->selectedIndexes();
    std::ranges::sort(rows, {}, &QModelIndex::row);
    QStringList paths;
    for (const QModelIndex& row : rows) {
        paths << row.data(FolderPictures::Path).toString();
    }
    return paths;
}

} // namespace patchlab::ui
