#pragma once

#include "ui/model/folder_pictures.h"

#include <QListView>

namespace patchlab::ui {

/// The pictures of the open one's folder, in a column. A click opens one; Ctrl and Shift select several.
class Filmstrip : public QWidget {
    Q_OBJECT

public:
    Filmstrip(Document& document, const BatchQueue& queue);

signals:
    void queued(const QStringList& paths);
    void told(const QString& text);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void follow();
    void markOpenPicture();
    void drawThoseInView();
    [[nodiscard]] QStringList selection() const;

    Document& document_;
    FolderPictures* pictures_;
    QListView* list_;
    QString folder_;
};

} // namespace patchlab::ui
