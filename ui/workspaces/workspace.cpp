#include "ui/workspaces/workspace.h"

#include "core/io/image_pages.h"
#include "ui/model/paths.h"
#include "ui/views/figure.h"
#include "ui/views/panel.h"
#include "ui/workspaces/file_dialogs.h"

#include <QFileInfo>

#include <utility>

namespace patchlab::ui {

void Workspace::setContents(QWidget* sidebar, QWidget* panels, QWidget* footer) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 4, 8, 0);
    grid->setVerticalSpacing(2);
    grid->addWidget(sidebar, 0, 0, 2, 1);
    grid->addWidget(panels, 0, 1);
    if (footer != nullptr) {
        grid->addWidget(footer, 1, 1);
    }
    grid->setRowStretch(0, 1);
    grid->setColumnStretch(1, 1);
    for (Panel* panel : panels->findChildren<Panel*>()) {
        connect(panel, &Panel::enlarged, this,
                [this, panel, sidebar](bool alone) { enlarge(alone ? panel : nullptr, sidebar); });
    }
}

void Workspace::enlargePanel(const QString& name) {
    for (Panel* panel : findChildren<Panel*>()) {
        panel->setEnlarged(false);
    }
    if (auto* panel = findChild<Panel*>(name); !name.isEmpty() && panel != nullptr) {
        panel->setEnlarged(true);
    }
}

void Workspace::enlarge(Panel* panel, QWidget* sidebar) {
    enlarged_ = panel != nullptr ? panel->objectName() : QString();
    for (QWidget* hidden : std::exchange(hiddenByEnlarging_, {})) {
        hidden->show();
    }
    if (panel == nullptr) {
        return;
    }
    hiddenByEnlarging_ << sidebar;
    for (QWidget* part = panel; auto* splitter = qobject_cast<QSplitter*>(part->parentWidget()); part = splitter) {
        for (int index = 0; index < splitter->count(); ++index) {
            if (QWidget* other = splitter->widget(index); other != part && !other->isHidden()) {
                hiddenByEnlarging_ << other;
            }
        }
    }
    for (QWidget* hidden : hiddenByEnlarging_) {
        hidden->hide();
    }
}

void Workspace::offerToSave(const QString& title, const QString& name, const QStringList& filters,
                            Saver::Writer write) {
    askToSave(this, title, name, filters,
              [this, write = std::move(write)](const QString& path) { shell_.saver.save(path, write); });
}

void Workspace::offerToExport(const QString& title, const QString& name, const QStringList& formats,
                              std::function<QByteArray(const QString&)> draw) {
    QStringList filters;
    for (const QString& format : formats) {
        filters << QString("%1 (*.%2)").arg(format.toUpper(), format);
    }
    askToSave(this, title, name, filters, [this, formats, draw = std::move(draw)](const QString& path) {
        if (const QString format = QFileInfo(path).suffix().toLower(); formats.contains(format)) {
            shell_.saver.saveBytes(path, draw(format));
        } else {
            shell_.messages.showError(tr("Nothing was saved: the name must end in .%1.").arg(formats.join(", .")));
        }
    });
}

void Workspace::exportPlot(const Plot& plot) {
    offerToExport(tr("Export the plot"), "plot.pdf", {"pdf", "svg", "png", "csv"},
                  [shown = plot](const QString& format) { return ui::exportPlot(shown, format); });
}

QString Workspace::suggestedName(const QString& tag, const QString& extension) const {
    return QFileInfo(shell_.document.source().name).completeBaseName() + "-" + tag + "." + extension;
}

QString Workspace::suggestedImageName(const QString& tag) const {
    const QString& name = shell_.document.source().name;
    return suggestedName(tag, QString::fromStdString(resultExtension(toPath(name)).substr(1)));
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
