#pragma once

#include "ui/workspaces/workspace.h"

#include <QListWidget>

namespace patchlab::ui {

/// The pictures of the open one's folder, in a row. A click opens one; Ctrl and Shift select several.
class Filmstrip : public QWidget {
    Q_OBJECT

public:
    explicit Filmstrip(Document& document);

signals:
    void queued(const QStringList& paths);
    void told(const QString& text);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void follow();
    void listFolder();
    void markOpenPicture();
    [[nodiscard]] QListWidgetItem* itemOf(const QString& path) const;
    [[nodiscard]] QStringList selection() const;

    Document& document_;
    QListWidget* list_;
    QString folder_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
