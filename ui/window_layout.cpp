#include "ui/window_layout.h"

#include <QRegularExpression>
#include <QSplitter>

namespace patchlab::ui {
namespace {

QList<QSplitter*> rememberedSplitters(const QMainWindow& window) {
    return window.findChildren<QSplitter*>(QRegularExpression("Split$"));
}

} // namespace

QVariantMap layoutOf(const QMainWindow& window) {
    QVariantMap layout{{"geometry", window.saveGeometry()}};
    for (const QSplitter* splitter : rememberedSplitters(window)) {
        layout["splitters/" + splitter->objectName()] = splitter->saveState();
    }
    return layout;
}

void applyLayout(QMainWindow& window, const QVariantMap& layout) {
    window.restoreGeometry(layout["geometry"].toByteArray());
    for (QSplitter* splitter : rememberedSplitters(window)) {
        splitter->restoreState(layout["splitters/" + splitter->objectName()].toByteArray());
    }
}

} // namespace patchlab::ui
