#include "ui/views/mosaic_view.h"

#include "core/image/patch_shape.h"

#include <QMouseEvent>

namespace patchlab::ui {

MosaicView::MosaicView(QWidget* parent) : QWidget(parent) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    loop_.setInterval(220);
    connect(&loop_, &QTimer::timeout, this, [this] {
        frame_ = (frame_ + 1) % PatchShape::frames;
        update();
    });
}

void MosaicView::setMosaics(std::vector<Mosaic> mosaics) {
    mosaics_ = std::move(mosaics);
    const bool moving = std::ranges::any_of(mosaics_, [](const Mosaic& mosaic) {
        return !mosaic.curves &&
               shapeWith(mosaic.dictionary.dimension()).value_or(PatchShape()).depth == PatchShape::frames;
    });
    if (moving != loop_.isActive()) {
        moving ? loop_.start() : loop_.stop();
    }
    update();
}

void MosaicView::setChoice(Choice choice) {
    choice_ = choice;
    update();
}

int MosaicView::captionHeight() const {
    return mosaics_.size() > 1 ? fontMetrics().height() + 4 : 0;
}

MosaicGrid MosaicView::gridOf(int mosaic) const {
    constexpr double spacing = 8;
    const auto count = static_cast<int>(mosaics_.size());
    const auto rowsWith = [count](int columns) { return (count + columns - 1) / columns; };
    const auto sideWith = [&](int columns) {
        return std::min((width() + spacing) / columns, (height() + spacing) / rowsWith(columns) - captionHeight()) -
               spacing;
    };
    int columns = 1;
    for (int candidate = 2; candidate <= count; ++candidate) {
        columns = sideWith(candidate) > sideWith(columns) ? candidate : columns;
    }
    const double side = sideWith(columns);
    const QSizeF pitch(side + spacing, side + spacing + captionHeight());
    const QPoint place(mosaic % columns, mosaic / columns);
    const QPointF corner((width() + spacing - columns * pitch.width()) / 2 + place.x() * pitch.width(),
                         (height() + spacing - rowsWith(columns) * pitch.height()) / 2 + place.y() * pitch.height());
    return {mosaics_[mosaic], QRectF(corner + QPointF(0, captionHeight()), QSizeF(side, side)), devicePixelRatioF()};
}

int MosaicView::chosenCell() const {
    return choice_.mosaic < std::ssize(mosaics_) ? mosaics_[choice_.mosaic].cellOf(choice_.atom) : -1;
}

void MosaicView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (mosaics_.empty()) {
        paintHint(painter, *this, tr("Press Run to watch the atoms form."));
    }
    for (int index = 0; index < std::ssize(mosaics_); ++index) {
        const Mosaic& mosaic = mosaics_[index];
        const MosaicGrid grid = gridOf(index);
        paintMosaic(painter, mosaic, grid, frame_);
        if (mosaic.marked >= 0 && mosaic.marked < mosaic.cellCount()) {
            paintHoverMark(painter, grid.cellRect(mosaic.marked));
        }
        if (captionHeight() > 0) {
            QRectF line(grid.bounds().topLeft() - QPointF(0, captionHeight()),
                        QSizeF(grid.bounds().width(), captionHeight()));
            const double swatch = line.height() / 2;
            painter.fillRect(QRectF(line.left(), line.center().y() - swatch / 2, swatch, swatch), mosaic.colour);
            line.setLeft(line.left() + 1.5 * swatch);
            QFont captionFont = font();
            captionFont.setBold(index == choice_.mosaic);
            painter.setFont(captionFont);
            painter.setPen(palette().color(QPalette::Text));
            painter.drawText(line, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(mosaic.caption, Qt::ElideRight, qFloor(line.width())));
        }
    }
    if (const int cell = chosenCell(); cell >= 0) {
        paintChoiceMark(painter, gridOf(choice_.mosaic).cellRect(cell));
    }
}

std::vector<Figure> MosaicView::figures() const {
    std::vector<Figure> all;
    for (int index = 0; const Mosaic& mosaic : mosaics_) {
        if (const bool chosen = index++ == choice_.mosaic; mosaic.cellCount() > 0) {
            all.push_back(figureOf(mosaic, chosen ? chosenCell() : -1));
            all.back().title = mosaics_.size() > 1 ? mosaic.caption : tr("Atoms");
        }
    }
    return all;
}

void MosaicView::choose(int mosaic, int cell) {
    if (cell >= 0 && cell < mosaics_[mosaic].cellCount() && mosaics_[mosaic].atomIn(cell) >= 0) {
        emit atomChosen(mosaic, mosaics_[mosaic].atomIn(cell));
    }
}

void MosaicView::mousePressEvent(QMouseEvent* event) {
    for (int index = 0; index < std::ssize(mosaics_); ++index) {
        choose(index, gridOf(index).cellAt(event->position()));
    }
}

void MosaicView::mouseMoveEvent(QMouseEvent* event) {
    for (int index = 0; index < std::ssize(mosaics_); ++index) {
        if (const int cell = gridOf(index).cellAt(event->position()); cell >= 0) {
            emit atomHovered(index, mosaics_[index].atomIn(cell));
            return;
        }
    }
    emit atomHovered(0, -1);
}

void MosaicView::leaveEvent(QEvent* /*event*/) {
    emit atomHovered(0, -1);
}

void MosaicView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const int across = (key == Qt::Key_Right) - (key == Qt::Key_Left);
    const int down = (key == Qt::Key_Down) - (key == Qt::Key_Up);
    if ((across == 0 && down == 0) || choice_.mosaic >= std::ssize(mosaics_)) {
        QWidget::keyPressEvent(event);
        return;
    }
    const Mosaic& mosaic = mosaics_[choice_.mosaic];
    const int step = across + down * gridOf(choice_.mosaic).columns();
    int cell = std::max(0, chosenCell()) + step;
    while (cell >= 0 && cell < mosaic.cellCount() && mosaic.atomIn(cell) < 0) {
        cell += step;
    }
    choose(choice_.mosaic, cell);
}

} // namespace patchlab::ui
