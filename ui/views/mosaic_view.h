#pragma once

#include "ui/views/mosaic.h"

#include <QTimer>
#include <QWidget>

namespace patchlab::ui {

/// One or more mosaics side by side, each under its caption. An atom is chosen by click or arrow keys.
class MosaicView : public QWidget, public Printable {
    Q_OBJECT

public:
    struct Choice {
        int mosaic = 0;
        int atom = -1; ///< −1 for none.
    };

    explicit MosaicView(QWidget* parent = nullptr);

    void setMosaics(std::vector<Mosaic> mosaics);
    void setChoice(Choice choice);

    [[nodiscard]] const std::vector<Mosaic>& mosaics() const { return mosaics_; }
    [[nodiscard]] std::vector<Figure> figures() const override;
    [[nodiscard]] MosaicGrid gridOf(int mosaic) const;
    [[nodiscard]] QSize minimumSizeHint() const override { return {120, 120}; }

signals:
    void atomChosen(int mosaic, int atom);
    /// −1 for none.
    void atomHovered(int mosaic, int atom);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] int captionHeight() const;
    [[nodiscard]] int chosenCell() const;
    void choose(int mosaic, int cell);

    std::vector<Mosaic> mosaics_;
    QTimer loop_; ///< Plays atoms that span frames.
    int frame_ = 0;
    Choice choice_;
};

} // namespace patchlab::ui
