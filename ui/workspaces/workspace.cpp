#include "ui/workspaces/workspace.h"

#include "core/io/image_pages.h"
#include "ui/model/paths.h"

#include <QFileInfo>

namespace patchlab::ui {

QString Workspace::suggestedName(const QString& tag, const QString& extension) const {
    return QFileInfo(shell_.document.source().name).completeBaseName() + "-" + tag + "." + extension;
}

QString Workspace::suggestedImageName(const QString& tag) const {
    const QString& name = shell_.document.source().name;
    return suggestedName(tag, canWriteImage(toPath(name)) ? QFileInfo(name).suffix() : "png");
}

QSplitter* splitterOf(const QString& name, Qt::Orientation orientation,
                      const std::vector<std::pair<QWidget*, int>>& partsAndShares) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(6);
    QList<int> sizes;
    for (const auto& [part, share] : partsAndShares) {
        splitter->addWidget(part);
        sizes << 100 * share; // Larger than any screen, so that they act as proportions.
    }
    splitter->setSizes(sizes);
    return splitter;
}

} // namespace patchlab::ui
