#pragma once

#include <QPointer>
#include <QWidget>

namespace patchlab::ui {

/// Lies over its parent, and draws a ring around one of the widgets in that.
class Ring : public QWidget {
    Q_OBJECT

public:
    explicit Ring(QWidget* parent);

    /// Null for none.
    void surround(QWidget* target);
    [[nodiscard]] QWidget* target() const { return target_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void follow();

    QPointer<QWidget> target_;
};

} // namespace patchlab::ui
