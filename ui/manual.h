#pragma once

#include <QDialog>
#include <QTextBrowser>

namespace patchlab::ui {

/// The pages that are installed with the program.
class Manual : public QDialog {
    Q_OBJECT

public:
    explicit Manual(QWidget* parent);

    /// Such as "docs/window.md#keys".
    void turnTo(const QString& page);

private:
    QTextBrowser* browser_;
};

} // namespace patchlab::ui
