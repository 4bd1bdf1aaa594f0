#include "ui/workspaces/workspace.h"

#include "core/io/image_pages.h"
#include "ui/model/paths.h"
#include "ui/views/panel.h"
#include "ui/views/ring.h"
#include "ui/workspaces/file_dialogs.h"

#include <QFileInfo>

#include <ranges>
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
    sidebar_ = sidebar;
    footer_ = footer;
    ring_ = new Ring(this);
    for (Panel* panel : panels->findChildren<Panel*>()) {
        connect(panel, &Panel::enlarged, this, [this, panel](bool alone) {
            alone ? showOnly({panel->objectName(), "timelineBar"}, false) : showOnly(focus_.panels, !focus_.bare);
        });
        connect(panel, &Panel::exportWanted, this,
                [this, panel] { offerFigures(panel->objectName(), [panel] { return panel->figures(); }); });
    }
}

void Workspace::setFocusOn(const Focus& focus) {
    focus_ = focus;
    for (Panel* panel : findChildren<Panel*>()) {
        panel->setEnlarged(false);
        panel->setBare(focus.bare);
    }
    for (QWidget* part : findChildren<QWidget*>()) {
        if (part->property(toolProperty).toBool()) {
            part->setVisible(!focus.bare);
        }
    }
    showOnly(focus.panels, !focus.bare);
    ring_->surround(focus.pointsAt.isEmpty() ? nullptr : findChild<QWidget*>(focus.pointsAt));
}

void Workspace::takeKeys() {
    QWidgetList candidates = findChildren<QWidget*>();
    candidates.removeIf([this](const QWidget* part) { return !part->isVisibleTo(this); });
    candidates.prepend(ring_->target()); // It may show only once its results are there.
    const auto first = std::ranges::find_if(
        candidates, [](const QWidget* part) { return part != nullptr && (part->focusPolicy() & Qt::TabFocus) != 0; });
    (first != candidates.end() ? *first : this)->setFocus();
}

void Workspace::showOnly(const QStringList& panels, bool withSidebar) {
    std::ranges::for_each(std::exchange(hiddenByFocus_, {}), &QWidget::show);
    // Hiding and turning lose a splitter's proportions.
    const QList<QSplitter*> splitters = findChildren<QSplitter*>();
    for (const auto& [splitter, state] : std::exchange(usualSplits_, {})) {
        splitter->restoreState(state);
    }
    for (QSplitter* splitter : panels.isEmpty() ? QList<QSplitter*>() : splitters) {
        usualSplits_.emplace_back(splitter, splitter->saveState());
    }
    const auto hideIf = [this](bool unwanted, QWidget* part) {
        if (unwanted && !part->isHidden()) {
            part->hide();
            hiddenByFocus_ << part;
        }
    };
    const auto isLeftOut = [&](const QWidget* part) {
        return !panels.isEmpty() && !panels.contains(part->objectName());
    };
    hideIf(!withSidebar, sidebar_);
    if (footer_ != nullptr) {
        hideIf(isLeftOut(footer_), footer_);
    }
    for (QSplitter* splitter : std::views::reverse(splitters)) {
        bool empty = true;
        for (int index = 0; index < splitter->count(); ++index) {
            QWidget* part = splitter->widget(index);
            hideIf(qobject_cast<Panel*>(part) != nullptr && isLeftOut(part), part);
            empty = empty && part->isHidden();
        }
        hideIf(empty && splitter->isVisibleTo(this), splitter);
    }
    for (QSplitter* splitter : splitters) {
        if (const auto* outer = qobject_cast<QSplitter*>(splitter->parentWidget());
            splitter->property(turnsProperty).toBool()) {
            const bool alone = outer->widget(1 - outer->indexOf(splitter))->isHidden();
            splitter->setOrientation(alone ? Qt::Horizontal : Qt::Vertical);
        }
    }
    emit refocused();
}

QWidgetList Workspace::parts() const {
    QWidgetList all = findChildren<QWidget*>();
    all.removeIf(
        [this](const QWidget* part) { return !part->property(partProperty).isValid() || !part->isVisibleTo(this); });
    std::ranges::stable_sort(all, {}, [this](const QWidget* part) {
        const QPoint corner = part->mapTo(this, QPoint());
        return std::pair(corner.y(), corner.x());
    });
    return all;
}

std::vector<Figure> Workspace::figures() const {
    std::vector<Figure> all;
    for (const QWidget* part : parts()) {
        if (const auto* panel = qobject_cast<const Panel*>(part)) {
            std::ranges::move(panel->figures(), std::back_inserter(all));
        }
    }
    return all;
}

void Workspace::offerFigures(const QString& tag, const std::function<std::vector<Figure>()>& draw) {
    const std::vector<Figure> now = draw();
    if (now.empty()) {
        emit told(tr("There is nothing to export yet."));
        return;
    }
    const bool values = now.size() == 1 && !now.front().csv.isEmpty();
    offerToExport(tr("Export the figure"), suggestedName(tag, "pdf"),
                  QStringList{"pdf", "svg", "png"} + QStringList(values ? 1 : 0, "csv"), [draw](const QString& format) {
                      const std::vector<Figure> figures = draw();
                      return figures.empty() ? QByteArray() : exportFigures(figures, format);
                  });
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
            const QByteArray bytes = draw(format);
            bytes.isEmpty() ? shell_.messages.showError(tr("Nothing was saved, as that is no longer shown."))
                            : shell_.saver.saveBytes(path, bytes);
        } else {
            shell_.messages.showError(tr("Nothing was saved: the name must end in .%1.").arg(formats.join(", .")));
        }
    });
}

QString Workspace::suggestedName(const QString& tag, const QString& extension) const {
    const QString stem = QFileInfo(shell_.document.source().name).completeBaseName();
    return (stem.isEmpty() ? tag : stem + "-" + tag) + "." + extension;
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
