#pragma once

#include "core/learning/update.h"
#include "ui/views/figure.h"

#include <QWidget>

namespace patchlab::ui {

/// One atom's update, in pictures and with its numbers.
class UpdateView : public QWidget, public Printable {
    Q_OBJECT

public:
    /// `hint` is shown while there is no update.
    void setUpdate(std::shared_ptr<const AtomUpdate> terms, const QString& hint, bool curves);
    /// Whether its atom is the one under the pointer.
    void setMarked(bool marked);

    [[nodiscard]] const AtomUpdate* terms() const { return terms_.get(); }
    [[nodiscard]] std::vector<Figure> figures() const override;
    [[nodiscard]] const QString& hint() const { return hint_; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {300, 6 * fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::shared_ptr<const AtomUpdate> terms_;
    QString hint_;
    bool curves_ = false;
    bool marked_ = false;
};

} // namespace patchlab::ui
