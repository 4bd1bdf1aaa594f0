#pragma once

#include <QBoxLayout>
#include <QLabel>

namespace patchlab::ui {

/// A card with a title and tools above its contents.
class Panel : public QWidget {
    Q_OBJECT

public:
    explicit Panel(const QString& title, QWidget* parent = nullptr);

    /// Adds to the header, after the title or at the far end.
    void addLeadingTool(QWidget* tool);
    void addTool(QWidget* tool);
    void addContents(QWidget* contents, int stretch = 1);
    /// Gives it the whole window, or brings the other panels back.
    void setEnlarged(bool alone);
    /// Says that the settings have changed since the contents were computed.
    void setOutdated(bool outdated);

signals:
    /// The user wants this panel alone, or all of them back.
    void enlarged(bool alone);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QHBoxLayout* header_;
    QLabel* outdated_;
};

} // namespace patchlab::ui
